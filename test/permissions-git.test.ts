import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { Rule } from '@countersign/runtime';
import { expect, test } from 'vitest';
import { anyCommand, deny, lines, project, readOnly } from './permissions-fixture.ts';

/** A repository whose first commit has the sources, and whose ignored files are the secret and the private folder. */
async function repository(rules: Rule[]) {
  const made = await project({ rules, files: { '.git/config': '', '.gitignore': '.env\nprivate\n' } });
  const git = (...args: string[]): string =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.test', ...args], {
      cwd: made.workspace,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  function commit(...paths: string[]): void {
    git('add', '--force', ...paths);
    git('commit', '-m', 'a');
  }
  git('init');
  commit('src', 'README.md', '.gitignore');
  return { ...made, git, commit };
}

const privateDenied = deny({ path: 'private/**' });

test('git prints freely where nothing guarded is tracked', async () => {
  const { misjudged, write, git } = await repository([readOnly, privateDenied]);
  write({ 'src/a.ts': 'two\n' });
  const commands = lines`
    git diff
    git diff HEAD --diff-filter=M
    git log -p --all
    git show
    git grep one
    git stash show -p
    git diff no-such-branch`;
  expect(await misjudged([...commands, `git show ${git('rev-parse', 'HEAD:README.md')}`], 'allow')).toEqual(
    [],
  );
});

test.for([
  ['private/notes.txt', 'deny', [anyCommand, privateDenied]],
  ['.env', 'ask', [readOnly]],
] as const)('what git would print of %s gets its verdict', async ([path, verdict, rules]) => {
  const { misjudged, write, git, commit } = await repository([...rules]);
  commit(path);
  write({ [path]: 'stashed\n' });
  git('stash');
  write({ 'src/a.ts': 'two\n' });
  commit('src');
  const free = lines`
    git diff
    git diff HEAD~1
    git show
    git show HEAD~1:README.md
    git show --stat HEAD~1
    git log --oneline --name-status
    git log -p -1
    git log -p -- src
    git stash show
    git grep one -- src
    git status`;
  expect(await misjudged(free, 'allow')).toEqual([]);

  const printing = lines`
    git diff HEAD~2
    git diff HEAD~2..HEAD~1 --stat -p
    git -C src diff HEAD~2
    cd src && git show HEAD~1
    git log -p
    git log -p -2
    git log -p -n 1 --skip=1
    git log -U0 --author=a
    git log -S one
    git grep one
    git grep --cached one
    git stash show -p`;
  expect(await misjudged(printing, verdict)).toEqual([]);
  write({ [path]: 'changed\n' });
  expect(await misjudged(['git diff', 'git diff .'], verdict)).toEqual([]);
  git('add', '--force', path);
  expect(await misjudged(['git diff --cached'], verdict)).toEqual([]);

  const blob = git('rev-parse', `HEAD:${path}`);
  git('rm', '--force', path);
  git('commit', '-m', 'a');
  expect(await misjudged(['git show', 'git grep one HEAD~1', 'git log -p'], verdict)).toEqual([]);
  const inDoubt = [
    `git cat-file -p ${blob}`,
    `git show ${blob.slice(0, 8)}`,
    'git stash list -p',
    'git archive HEAD~1',
    'git checkout -p HEAD~1',
  ];
  expect(await misjudged([...inDoubt, 'git --git-dir=.git show HEAD~3'], 'ask')).toEqual([]);
});

test('what an earlier part may have changed or staged asks', async () => {
  const { misjudged, write, commit } = await repository([anyCommand, privateDenied]);
  write({ '.gitignore': '.env\n' });
  expect(await misjudged(['make && git diff'], 'allow')).toEqual([]);
  expect(await misjudged(['git add -A && git diff --cached'], 'ask')).toEqual([]);
  commit('private');
  expect(await misjudged(['make && git diff'], 'ask')).toEqual([]);
});

test('judging runs none of the programs that a repository configures, and leaves its index alone', async () => {
  const { misjudged, write, git, workspace } = await repository([readOnly]);
  const mark = join(workspace, 'ran');
  for (const key of ['core.fsmonitor', 'filter.x.clean', 'diff.x.textconv', 'diff.external']) {
    git('config', key, `touch '${mark}'; cat`);
  }
  write({ '.gitattributes': '* filter=x diff=x\n' });
  // Git compares the content of a file that is no older than the index.
  utimesSync(join(workspace, '.git/index'), 1, 1);
  const index = readFileSync(join(workspace, '.git/index'));
  expect(await misjudged(['git diff', 'git show', 'git log -S one', 'git grep one -- src'], 'allow')).toEqual(
    [],
  );
  expect(existsSync(mark)).toBe(false);
  expect(readFileSync(join(workspace, '.git/index'))).toEqual(index);
});
