import { gnuPrefix } from '../aliases.ts';
import { type Argument, joined, literal } from '../argument.ts';
import { type Behaviour, listOf, splitting } from '../behaviour.ts';
import { archives } from './archives.ts';
import { awk } from './awk.ts';
import { builtins } from './builtins.ts';
import { git } from './git.ts';
import { interpreters } from './interpreters.ts';
import { others, unlisted } from './others.ts';
import { readers } from './readers.ts';
import { searchers } from './searchers.ts';
import { sed } from './sed.ts';
import { subcommands } from './subcommands.ts';
import { wrappers } from './wrappers.ts';
import { writers } from './writers.ts';

const programs = new Map([
  ...readers,
  ...searchers,
  ...writers,
  ...archives,
  ...interpreters,
  ...wrappers,
  ...builtins,
  ...subcommands,
  ...others,
  ...listOf('sed gsed').map((name) => [name, sed] as const),
  ...listOf('awk gawk mawk nawk').map((name) => [name, awk] as const),
  ['git', git],
]);

/** Commands that print a version or a usage, and run nothing of the project's. */
const describesItself = [
  /^(node|npm|npx|bun|deno|python3?|pip3?|uv|ruff|ruby|perl|php|javac?|tsc) --version$/,
  /^(gcc|g\+\+|clang|make|cmake|ninja|docker|gh|curl) --version$/,
  /^((node|npm|bun|ruby|php|tsc) -v|(python3?|pip3?|uv) -V|javac? -version|git --help)$/,
];

/** Filters that print some of their lines, whole. */
const keepsLines = /^(sort( -[ur]+)*|(head|tail)( -n ?\d+| -\d+)?|grep( -[viEF]+)* [^-\s]\S*)$/;

/** What a program does with its arguments, by the tables. */
export function behaviourOf(name: string, args: readonly Argument[], input?: Argument): Behaviour {
  const { text, known } = joined([literal(name), ...args]);
  if (describesItself.some((command) => command.test(text))) return { readOnly: true, does: 'version' };
  const behaviour = programs.get(name)?.(args, name, input) ?? behaviourOfAlike(name, args);
  // A yes to a program's help is no yes to what the program does.
  if (/ --(help|version)$/.test(text)) return { ...behaviour, stem: undefined };
  return known && keepsLines.test(text) ? { ...behaviour, lists: splitting(input?.among) } : behaviour;
}

/** `python3.12`, `tsx@4`, `mkfs.ext4` and `grm` count as `python`, `tsx`, `mkfs` and `rm`. */
function behaviourOfAlike(name: string, args: readonly Argument[]): Behaviour {
  const family = name
    .replace(gnuPrefix, '')
    .replace(/(?<=[a-z])(\d[\d.]{0,8}|@.*|\.exe)$|(?<=^mkfs)\..*/, '');
  const alike = programs.get(family)?.(args, family);
  // A name that is only like a known one earns its suspicions, and none of its trust.
  return alike
    ? {
        ...alike,
        readOnly: false,
        inert: false,
        wraps: alike.wraps && 'runner',
      }
    : unlisted(args, name);
}
