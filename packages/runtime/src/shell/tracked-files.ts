import { join } from 'node:path';
import { protectionOf } from '../policy/protected.ts';
import type { Showing } from './behaviour.ts';
import { repositoryOf } from './file-system.ts';
import { limits, TooLarge } from './limits.ts';
import { outputOf } from './output-of.ts';
import type { Changed, FileEffect, Folders, Step, Surroundings } from './step.ts';

/** Paths from the root of the repository. `refused` if git would not say. */
type Names = string[] | 'refused';

/** Planning runs nothing that a repository configures, writes nothing and fetches nothing. */
const restraint = {
  'core.fsmonitor': 'false',
  'diff.autoRefreshIndex': 'false',
  'diff.relative': 'false',
  'log.showSignature': 'false',
  'log.showRoot': 'true',
  'protocol.allow': 'never',
  'submodule.recurse': 'false',
};
const names = [
  '--name-only',
  '-z',
  '--no-renames',
  '--no-ext-diff',
  '--no-textconv',
  '--ignore-submodules=all',
];
const namesInCommits = [...names, '--format=', '--no-notes', '--no-color'];

/** The arguments with which git lists the files that a subcommand would print. */
const listings: Record<Exclude<Showing['like'], 'objects'>, string[]> = {
  diff: ['diff', ...names],
  log: ['log', ...namesInCommits],
  show: ['show', ...namesInCommits],
  stash: ['stash', 'show', '--include-untracked', ...names],
  grep: [
    'grep',
    '-z',
    '--files-with-matches',
    '--full-name',
    '--no-textconv',
    '--no-color',
    '--text',
    '-e',
    '',
  ],
  anything: ['log', '--all', '--reflog', '-m', ...namesInCommits],
};
const inIndex = ['ls-files', '-z', '--full-name', '--cached', '--exclude-standard', ':/'];

async function ask(
  folder: string,
  args: readonly string[],
  more: Record<string, string> = {},
): Promise<Names> {
  const settings = Object.entries({ ...restraint, ...more });
  const env = Object.fromEntries([
    ...settings.flatMap(([key, value], at) => [
      [`GIT_CONFIG_KEY_${at}`, key],
      [`GIT_CONFIG_VALUE_${at}`, value],
    ]),
    ['GIT_CONFIG_COUNT', String(settings.length)],
    ['GIT_NO_LAZY_FETCH', '1'],
    ['GIT_OPTIONAL_LOCKS', '0'],
  ]);
  const output = await outputOf('git', ['-C', folder, ...args], { env: { ...process.env, ...env } });
  return output.refused ? 'refused' : output.items;
}

/** Comparing the working tree would pipe files through the repository's filters, so each is turned off. */
async function withoutFilters(folder: string): Promise<Record<string, string>> {
  const keys = await ask(folder, ['config', '-z', '--name-only', '--get-regexp', '^filter\\.']);
  if (keys === 'refused') return {};
  return Object.fromEntries(keys.map((key) => [key, key.endsWith('.required') ? 'false' : '']));
}

/** A blob or a tree that is named by its hash has no path, and may be any file that was ever tracked. */
async function namesBareObject(folder: string, args: readonly string[]): Promise<boolean> {
  const hashes = args.flatMap((arg) => /^[\da-f]{4,64}\b/i.exec(arg) ?? []);
  if (hashes.length === 0) return false;
  const commits = await ask(folder, ['rev-parse', ...hashes.map((hash) => `${hash}^{commit}`)]);
  return !Array.isArray(commits);
}

async function printed(folder: string, { like, args, objects }: Showing): Promise<Names> {
  if (like === 'anything' || (await namesBareObject(folder, objects))) return 'refused';
  if (like === 'objects') return [];
  const filters = like === 'diff' ? await withoutFilters(folder) : {};
  const found = await ask(folder, [...listings[like], ...args], filters);
  // A match in a revision is listed as `revision:path`.
  return like === 'grep' && Array.isArray(found)
    ? found.flatMap((name) => [name, name.slice(name.indexOf(':') + 1)])
    : found;
}

/** The files that a command will print, and those that it may. */
async function tracked(
  folder: string,
  showing: Showing,
  changed: Changed,
): Promise<{ sure: Set<string>; possible: Set<string> }> {
  const sure = await printed(folder, showing);
  const possible: Names[] = [];
  // Where git cannot narrow it down, it may be any file that was ever tracked.
  if (sure === 'refused') possible.push(await ask(folder, listings.anything));
  // An earlier part may have changed or committed any tracked file, or staged any other that is not ignored.
  if (sure === 'refused' || (changed && showing.like !== 'objects')) {
    possible.push(await ask(folder, changed === 'index' ? [...inIndex, '--others'] : inIndex));
  }
  const setOf = (lists: Names[]): Set<string> =>
    new Set(lists.flatMap((list) => (Array.isArray(list) ? list : [])));
  return { sure: setOf([sure]), possible: setOf(possible) };
}

/** Notes the guarded files that git would print. No sandbox can hide these, since git has its own copies. */
export async function addTracked(
  step: Step,
  showing: Showing,
  folders: Folders,
  changed: Changed,
  { budget, standsOut, workspace }: Surroundings,
): Promise<void> {
  if (!folders) return step.doubt('file');
  for (const { realPath: folder } of folders) {
    const repository = repositoryOf(folder);
    if (!repository) continue;
    if (repository.bare) return step.doubt('file');
    await budget.spend(5000);
    const found = await tracked(folder, showing, changed);
    for (const name of found.sure.union(found.possible)) {
      await budget.spend(1);
      const path = join(repository.root, name);
      const effect: FileEffect = { kind: 'read', path, realPath: path };
      if (!standsOut(effect, [])) continue;
      if (step.files.size > limits.guarded) throw new TooLarge();
      // What it only might print is a reason to ask, and none to deny.
      if (found.sure.has(name) || protectionOf(effect, workspace)) step.add(effect);
      else step.doubt('file');
    }
  }
}
