import type { CommandPart, Effect, EffectOf } from '@countersign/protocol';
import { protectionOf } from '../policy/protected.ts';
import { memoryFile, savingMemory } from '../workspace/memory-file.ts';
import { displayPath, isInside } from '../workspace/paths.ts';
import { explanationOf } from './explanations.ts';
import { Budget, TooLarge } from './limits.ts';
import { type AnalysisOptions, type FileEffect, Step } from './step.ts';
import { Walk } from './walk.ts';

export type { AnalysisOptions };

export interface Analysis {
  effects: Effect[];
  parts: CommandPart[];
  /** Files and folders that the sandbox must hide, since the command would come upon them and may not read them. */
  hidden: string[];
}

async function stepsOf(command: string, options: AnalysisOptions): Promise<Step[]> {
  const walk = new Walk({ ...options, budget: new Budget() });
  // The shell starts in the real folder, whatever link led to it.
  const { realPath } = options.workdir;
  try {
    await walk.script(command, [{ path: realPath, realPath }]);
    walk.variables.settle();
    return [...walk.steps.values()];
  } catch (error) {
    if (!(error instanceof TooLarge || error instanceof RangeError)) throw error;
    // What was found so far may show something that is denied.
    const whole = new Step(command);
    whole.doubt('size');
    return [whole, ...walk.steps.values()];
  }
}

/** Leaves out what is false, empty or said twice, since effects are stored and sent with every call. */
function settled(
  { argv, forms, inner, hosts, unknown, readOnly, inert, stem }: EffectOf<'run'>,
  part: number,
): Effect {
  const said = new Set((forms ?? [argv]).map((words) => JSON.stringify(words)));
  const others = inner?.filter(
    (words) => !said.has(JSON.stringify(words)) && said.add(JSON.stringify(words)),
  );
  const isPlain = !forms || JSON.stringify(forms) === JSON.stringify([argv]);
  return {
    kind: 'run',
    argv,
    part,
    ...(!isPlain && { forms }),
    ...(others?.length && { inner: others }),
    ...(hosts && { hosts }),
    ...(unknown
      ? { unknown }
      : { ...(readOnly && { readOnly }), ...(inert && { inert }), ...(stem && { stem }) }),
  };
}

function partOf({ text, does, run }: Step): CommandPart {
  const { text: explanation, phrase } = explanationOf(does ?? (run?.unknown ? '?' : '>'));
  return { text, explanation, phrase };
}

/** What a Bash command line would do. It may look at the file system, within bounds, and runs nothing of the command. */
export async function analyseCommand(command: string, options: AnalysisOptions): Promise<Analysis> {
  const { workspace, workdir, sandboxed } = options;
  const steps = await stepsOf(command, options);
  const onlyLooks = ({ run, files }: Step): boolean =>
    (!run || (run.readOnly === true && !run.unknown)) &&
    [...files.values()].every((file) => file.kind === 'read' && !protectionOf(file, workspace));
  const reached = steps.flatMap((step) => [...step.reached.values()]);
  const canHide = ({ kind, realPath }: FileEffect): boolean =>
    kind === 'read' && isInside(workspace, realPath);
  const hides = sandboxed && steps.every(onlyLooks) && reached.every(canHide);

  const effects = steps.flatMap((step, part): Effect[] => [
    ...(step.run ? [settled(step.run, part)] : []),
    ...[...step.files.values(), ...(hides ? [] : step.reached.values())].map((file) => ({ ...file, part })),
  ]);
  const isMemory = (effect: Effect): boolean =>
    effect.kind === 'write' && displayPath(workspace, effect.realPath).toLowerCase() === memoryFile;
  if (effects.some(isMemory)) effects.push(savingMemory);
  return {
    effects: [{ kind: 'read', ...workdir, folder: true, workdir: true }, ...effects],
    parts: steps.map(partOf),
    hidden: hides ? [...new Set(reached.map(({ realPath }) => realPath))] : [],
  };
}
