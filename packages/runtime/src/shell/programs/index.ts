import type { Argument } from '../argument.ts';
import { type Behaviour, listOf } from '../behaviour.ts';
import { awk } from './awk.ts';
import { builtins } from './builtins.ts';
import { git } from './git.ts';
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
  ...wrappers,
  ...builtins,
  ...subcommands,
  ...others,
  ...listOf('sed gsed').map((name) => [name, sed] as const),
  ...listOf('awk gawk mawk nawk').map((name) => [name, awk] as const),
  ['git', git],
]);

/** Programs that print their version without running anything of the project's. */
const printsVersion =
  /^(node|npm|npx|bun|deno|python3?|pip3?|uv|ruby|perl|php|java|gcc|clang|make|cmake|docker|gh|tsc|curl)$/;

/** What a program does with its arguments, by the tables. `python3.12` and `tsx@4` count as `python` and `tsx`. */
export function behaviourOf(name: string, args: readonly Argument[]): Behaviour {
  const [only] = args.length === 1 ? args : [];
  const asksVersion = only?.text === '--version' || (only?.text === '-v' && /^(node|npm)$/.test(name));
  if (asksVersion && printsVersion.test(name)) return { readOnly: true, does: 'version' };
  const program = programs.get(name);
  if (program) return program(args, name);
  const family = name.replace(/(?<=[a-z])(\d[\d.]{0,8}|@.*|\.exe)$/, '');
  const alike = programs.get(family)?.(args, family);
  // A name that is only like a known one earns its suspicions, and none of its trust.
  return alike
    ? { ...alike, readOnly: false, inert: false, wraps: alike.wraps && 'runner' }
    : unlisted(args, name);
}
