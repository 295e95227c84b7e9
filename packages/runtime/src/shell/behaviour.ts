import type { EffectOf } from '@countersign/protocol';
import { type Argument, literal, textsOf } from './argument.ts';

/** How a program goes through a folder that it is given. */
export interface Descent {
  /** It sees names only, and no content. */
  namesOnly?: boolean;
  followsLinks?: boolean;
  maxDepth?: number;
  /** Globs on the names that it skips, and on the only file names that it reads. */
  skipFolders?: string[];
  skipFiles?: string[];
  onlyFiles?: string[];
  /** The folders that it skips, by their paths from the folder that it is given. */
  skipPaths?: string[];
  /** It chooses files as ripgrep does with these flags. */
  ripgrep?: string[];
  /** The paths will be split at white space and quotes, so one that has any could become any other. */
  splitsNames?: boolean;
}

/** Files that a search finds and hands to another program. */
export interface Found {
  paths: Argument[];
  descent: Descent;
}

export interface FileUse {
  file: Argument;
  /** A `mention` is an argument that may or may not be a path. It counts only if it names a guarded file. */
  access: 'read' | 'write' | 'mention';
  /** The mention is surely a path, even if nothing is there yet. */
  isPath?: boolean;
  descent?: Descent;
  /** The file is written with a copy of this one, or is a folder that receives the copy. */
  copyOf?: Argument;
  /** It is no operand, so a rule on the command does not cover writing it. */
  redirected?: boolean;
  /** It counts only where the program reads no pipe, or only outside a repository. */
  unless?: 'piped' | 'in-repository';
  /** The path starts at the root of the repository. */
  fromRoot?: boolean;
}

/** What a git command prints of tracked files. */
export interface Showing {
  /** The subcommand that lists them, given `args`. With `objects`, it prints only what its operands name. */
  like: 'diff' | 'log' | 'show' | 'stash' | 'grep' | 'objects' | 'anything';
  args: string[];
  /** The operands that may be hashes. */
  objects: string[];
}

/** What a program does with its arguments. */
export interface Behaviour {
  readOnly?: boolean;
  inert?: boolean;
  unknown?: EffectOf<'run'>['unknown'];
  /** How many leading words similar commands share. Without it, only the same command is similar. */
  stem?: number;
  files?: FileUse[];
  /** The folders that it changes to, one after another, before it does anything. */
  enters?: Argument[];
  /** The commands that it starts. */
  starts?: Argument[][];
  /** The Bash scripts that it runs. */
  scripts?: Argument[];
  /** How it relates to the one command or script that it starts. */
  wraps?: 'harmless' | 'runner' | 'same-shell';
  /** It takes its code from standard input. */
  codeFromInput?: 'bash' | 'other';
  /** Other ways to write the same command. */
  spellings?: Argument[][];
  hosts?: string[];
  /** The variables that it sets. */
  assigns?: Argument[];
  /** Later programs get them. */
  exports?: boolean;
  /** It obeys the configuration of the repository that it finds. */
  usesRepository?: boolean;
  shows?: Showing;
  /** It prints nothing but the paths of these files. */
  lists?: Found;
  /** The key of its explanation, where that is not its name. */
  does?: string;
}

/** `args` are those after the program's name, and `input` is what it gets on standard input. */
export type Program = (args: readonly Argument[], name: string, input?: Argument) => Behaviour;

/** A longer sed or awk script is not read. */
export const maxScriptLength = 5000;

/** The same files, once their paths are taken as lines or words. */
export const splitting = (found: Found | undefined): Found | undefined =>
  found && { ...found, descent: { ...found.descent, splitsNames: true } };

/** A descent that leaves out the files and folders of these names. */
export function skipping(globs: readonly Argument[]): Descent {
  const names = textsOf(globs);
  return { skipFiles: names, skipFolders: names };
}

export const orHere = (paths: Argument[]): Argument[] => (paths.length > 0 ? paths : [literal('.')]);

export function foundUnder(paths: Argument[], descent: Descent): Found | undefined {
  return paths.every(({ known, text }) => known && !/^(-|\/dev\/)/.test(text))
    ? { paths, descent }
    : undefined;
}

export const listOf = (text: string): string[] => text.trim().split(/\s+/);

export const uses = (files: readonly Argument[], access: FileUse['access'], descent?: Descent): FileUse[] =>
  files.map((file) => ({ file, access, descent }));

/** A glob tells which files there are, even to a program that only prints their names. */
export const globbed = (args: readonly Argument[]): FileUse[] =>
  uses(
    args.filter(({ foundIn }) => foundIn !== undefined),
    'read',
  );

/** Gives each of several names, separated by spaces, the same entry. */
export function byName<Entry>(table: Record<string, Entry>): Map<string, Entry> {
  return new Map(
    Object.entries(table).flatMap(([names, entry]) => listOf(names).map((name) => [name, entry] as const)),
  );
}
