import type { EffectOf } from '@countersign/protocol';
import type { Encounter } from '../policy/may-read.ts';
import type { Location } from '../workspace/location.ts';
import { type Budget, TooLarge } from './limits.ts';

export type FileEffect = EffectOf<'read' | 'write'>;

export interface AnalysisOptions {
  workdir: Location;
  workspace: string;
  /** Whether a file that the command only comes upon needs a verdict of its own, beyond that on the named paths. */
  standsOut(file: Encounter, named: readonly Location[]): boolean;
  /** If the command turns out to be read-only, a sandbox will hide the files that the analysis lists. */
  sandboxed: boolean;
}

export interface Surroundings extends AnalysisOptions {
  budget: Budget;
}

/** The folders that the shell may be in. Undefined when that is not known. */
export type Folders = readonly Location[] | undefined;

/** What the earlier parts of a command may have changed: files, or also which of them git tracks. */
export type Changed = 'files' | 'index' | undefined;

/** One part of a command line, with all that it starts. */
export class Step {
  readonly text: string;
  /** The key of its explanation. */
  does?: string;
  /** A redirection on its own runs nothing. */
  run?: EffectOf<'run'>;
  readonly files = new Map<string, FileEffect>();
  /** Guarded files that a glob or a recursive read comes upon. */
  readonly reached = new Map<string, FileEffect>();

  constructor(text: string) {
    this.text = text;
  }

  /** The graver doubt stays: a program that is not known may use any file. */
  doubt(unknown: EffectOf<'run'>['unknown']): void {
    if (!unknown) return;
    this.run ??= { kind: 'run', argv: [this.text] };
    if (!this.run.unknown || this.run.unknown === 'file' || unknown === 'size') this.run.unknown = unknown;
  }

  /** Too much to go through leaves this part in doubt, and the parts after it are still judged. */
  async bounded<Result>(work: Promise<Result>): Promise<Result | undefined> {
    try {
      return await work;
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
      this.doubt('size');
      return undefined;
    }
  }

  add(effect: FileEffect, to = this.files): void {
    const key = `${effect.kind} ${effect.path} ${effect.realPath}`;
    const earlier = to.get(key);
    // A file that is both an operand and a redirection needs the rule that a redirection needs.
    if (!earlier || (earlier.kind === 'write' && earlier.operand)) to.set(key, effect);
  }
}
