import type { Effect, EffectOf } from '@countersign/protocol';
import { isInside } from '../workspace/paths.ts';
import type { Sighting } from './sightings.ts';

/** What the plan of a run tells of the changes that it will make. */
export interface Footprint {
  /** The paths that it says it writes. */
  writes: string[];
  /** It can write nothing else, so any other change while it runs is somebody else's. */
  complete: boolean;
  /** It moves files across the edge of the workspace, which may copy them and leave no trace of their age. */
  movesAcross: boolean;
}

/** Programs that write their operands and nothing else. */
const filePrograms = new Set(['chmod', 'cp', 'mkdir', 'mv', 'rm', 'rmdir', 'sed', 'tee', 'touch']);

export function footprintOf(workspace: string, effects: readonly Effect[]): Footprint {
  const runs = effects.filter((effect) => effect.kind === 'run');
  const writes = effects.filter((effect) => effect.kind === 'write');
  const operands = Map.groupBy(
    writes.filter((write) => write.operand),
    (write) => write.part,
  );
  const isSpelledOut = ({ argv: [program = ''], part, readOnly, inert, unknown }: EffectOf<'run'>): boolean =>
    !unknown && Boolean(readOnly || inert || (filePrograms.has(program) && operands.has(part)));
  return {
    writes: [...new Set(writes.flatMap(({ path, realPath }) => [path, realPath]))],
    complete: runs.length > 0 && runs.every(isSpelledOut),
    movesAcross: runs.some(
      ({ argv: [program], part }) =>
        program === 'mv' && operands.get(part)?.some(({ realPath }) => !isInside(workspace, realPath)),
    ),
  };
}

/** A written path, what lies below it, a backup that is named after it, or a folder that was made for it. */
function names({ writes }: Footprint, path: string): boolean {
  return writes.some((written) => path.startsWith(written) || isInside(path, written));
}

/** The runs that may have made a change: those that said they would, or else those that may write anywhere. */
export function authorsOf<Run extends Footprint>(runs: Run[], path: string): Run[] {
  const naming = runs.filter((run) => names(run, path));
  return naming.length > 0 ? naming : runs.filter((run) => !run.complete);
}

/** A change that is named in a rewind, and left as it is. */
export function leftAlone(sighting: Sighting, reason: NonNullable<Sighting['uncovered']>): Sighting {
  const { path, before, after, uncovered = reason } = sighting;
  return { path, before, after, uncovered };
}
