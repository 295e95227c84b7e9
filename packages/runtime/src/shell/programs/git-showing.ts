import type { Argument } from '../argument.ts';
import type { Showing } from '../behaviour.ts';
import { type Flags, flagTable } from '../flags.ts';

/** Flags that choose which commits and files are shown. They are passed on when git is asked what those are. */
export const choosing = `-#cEFgimP -nSG= --all --branches? --tags? --remotes? --max-count= --skip= --since= --until=
  --after= --before= --author= --committer= --grep= --all-match --invert-grep --regexp-ignore-case --merges --no-merges
  --first-parent --follow --reverse --topo-order --date-order --cherry-pick --cherry --ancestry-path --full-history
  --simplify-by-decoration --no-walk? --walk-reflogs --cached --staged --merge-base --pickaxe-regex`;

const chooses = flagTable(choosing);

const withPatch = `-p -u -U -c -S -G -W --patch --unified --binary --check --word-diff --color-words --function-context`;
const withoutPatch = `-s --no-patch --quiet --stat --numstat --shortstat --dirstat --summary --compact-summary --raw
  --name-only --name-status`;
/** With these, git prints more than it would list. */
const widening = '-C --find-copies --not --diff-filter';

const anything: Showing = { like: 'anything', args: [], objects: [] };

function argumentsFor(flags: Flags, operands: readonly Argument[], separatorAt?: number): string[] {
  const texts = operands.map(({ text }) => text);
  // Listed with no renames, a search of the changes matches more commits, so a count would end it too early.
  const searches = flags.has('-S -G');
  const isDropped = (name: string): boolean => searches && /^(-[#n]|--max-count|--skip)$/.test(name);
  const chosen = flags.given
    .filter(({ name }) => chooses.has(name) && !isDropped(name))
    .flatMap(({ name, value }) => {
      if (!value) return name;
      if (name === '-#') return `-${value.text}`;
      return name.startsWith('--') ? `${name}=${value.text}` : [name, value.text];
    });
  return [...chosen, ...(separatorAt === undefined ? texts : texts.toSpliced(separatorAt, 0, '--'))];
}

/** What `git grep` reads from the repository. `paths` are its operands without the pattern. */
export function searchedInRepository(flags: Flags, paths: readonly Argument[]): Showing | undefined {
  if (flags.has('--no-index')) return undefined;
  const texts = paths.map(({ text }) => text);
  const separatorAt = Math.max(0, (flags.separatorAt ?? Infinity) - (flags.operands.length - paths.length));
  const objects = texts.slice(0, separatorAt);
  if (!flags.allKnown || objects.some((text) => text.includes(':'))) return anything;
  const pathspecs = flags.separatorAt === undefined ? [] : ['--', ...texts.slice(separatorAt)];
  return {
    like: 'grep',
    args: [...(flags.has('--cached') ? ['--cached'] : []), ...objects, ...pathspecs],
    objects,
  };
}

/** What a subcommand that looks prints of tracked files, besides those that it names. */
export function showingOf(subcommand: string, flags: Flags): Showing | undefined {
  const { operands, separatorAt } = flags;
  const objects = operands.slice(0, separatorAt).map(({ text }) => text);
  const byHash: Showing = { like: 'objects', args: [], objects };
  if (subcommand === 'status') return flags.has('-v --verbose') ? anything : undefined;
  if (subcommand === 'cat-file')
    return !flags.allKnown ? anything : flags.has('-t -s -e') ? undefined : byHash;
  if (!/^(diff.*|show|log|whatchanged|stash|reflog)$/.test(subcommand) || flags.has('--no-index'))
    return undefined;

  const printsByDefault = /^(diff|show)$/.test(subcommand) && !flags.has(withoutPatch);
  const mayPrint = printsByDefault || flags.has(withPatch) || !flags.allKnown;
  if (!mayPrint) return subcommand === 'show' ? byHash : undefined;
  const isKnown = [...operands, ...flags.given.flatMap(({ value }) => value ?? [])].every(
    ({ known }) => known,
  );
  if (!isKnown || !flags.allKnown || flags.has(widening)) return anything;

  switch (subcommand) {
    case 'log':
      return { like: 'log', args: argumentsFor(flags, operands, separatorAt), objects };
    case 'stash':
      return objects[0] === 'show' ? { like: 'stash', args: objects.slice(1), objects: [] } : anything;
    case 'show':
    case 'diff': {
      // `HEAD:src/a.ts` names its file, but a difference between two such folders does not name those in them.
      const named = objects.filter((text) => /^[^{]*:|\}:/.test(text));
      if (named.length > 0)
        return subcommand === 'show' && named.length === operands.length ? byHash : anything;
      return { like: subcommand, args: argumentsFor(flags, operands, separatorAt), objects };
    }
    default:
      return anything;
  }
}

/** What a subcommand that does not only look prints or packs of tracked files. */
export function packedBy(subcommand: string, flags: Flags): Showing | undefined {
  const packs = /^(archive|bundle|fast-export|format-patch|range-diff)$/.test(subcommand);
  const offersHunks =
    /^(add|checkout|commit|reset|restore|stash)$/.test(subcommand) && flags.has('-p --patch');
  return packs || offersHunks || (subcommand === 'commit' && flags.has('-v --verbose'))
    ? anything
    : undefined;
}
