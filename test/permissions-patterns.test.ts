import type { Rule } from '@countersign/runtime';
import { expect, test } from 'vitest';
import { deny, project } from './permissions-fixture.ts';
import { fixture } from './support/fixture.ts';

test.for<[pattern: string, matches: string[], misses: string[]]>([
  ['*', ['a', '.a'], ['a/b', '.']],
  ['.*', ['.a'], ['a', '.']],
  ['**/secrets', ['secrets', 'a/secrets/key'], ['a/secrets.txt']],
  ['src/**.md', ['src/a.md', 'src/a/b.md'], ['a.md']],
  ['a/**/b/**/*.c', ['a/b/.c', 'a/x/b/y/b/z.c'], ['a/bb/z.c', 'a/b']],
  ['app/[id]/*', ['app/[id]/a', 'app/i/a'], ['app/id/a']],
  ['[!a][[:digit:]]?', ['b1😀'], ['a1x', 'b1/x']],
  ['caf\u00e9/*', ['cafe\u0301/a'], ['cafe/a']],
  ['../*', ['../a'], ['../../a', '../a/b']],
])('what a deny rule on %s matches', async ([pattern, matches, misses]) => {
  const { session } = await project({ rules: [deny({ path: pattern })] });
  const denied: string[] = [];
  for (const path of [...matches, ...misses]) {
    if ((await session.check('read_file', { path })).because.step === 2) denied.push(path);
  }
  expect(denied).toEqual(matches);
});

test.for<[unknown, RegExp]>([
  [{ action: 'allow', paht: 'a' }, /paht/],
  [{ action: 'permit', path: 'a' }, /permit.*action/],
  [{ action: 'allow' }, /needs one of/],
  [{ action: 'allow', tool: 'a', access: 'read' }, /access/],
  [{ action: 'allow', command: 'ls', path: 'a' }, /command and path/],
  [{ action: 'deny', path: 'src/[a' }, /src\/\[a.*path: /],
  [{ action: 'deny', path: 'src/[z-a]' }, /path: /],
  [{ action: 'deny', path: 'src/** ' }, /path: .*white space/],
  [{ action: 'deny', command: 'git\u00a0push *' }, /command: .*white space/],
  [{ action: 'deny', path: 'private\notes.txt' }, /path: .*cannot be seen/],
  [{ action: 'deny', path: '!src' }, /negated/],
  [{ action: 'deny', path: 'src\\secret' }, /between folders/],
  [{ action: 'deny', path: 'private\\**' }, /between folders/],
  [{ action: 'deny', command: 'git push*' }, /last word of its own/],
  [{ action: 'deny', command: 'git * main' }, /last word of its own/],
  [{ action: 'deny', command: 'curl * | sh' }, /one command/],
  [{ action: 'deny', command: 'rm "x' }, /command: /],
  [{ action: 'deny', command: ' ' }, /command: /],
  [{ action: 'deny', host: 'https://docs.test' }, /host: /],
  [{ action: 'deny', host: 'docs.test:8080' }, /host: /],
])('%j is an error at start-up', async ([rule, message]) => {
  await expect(fixture({ rules: [rule as Rule] })).rejects.toMatchObject({
    code: 'invalid-rule',
    message: expect.stringMatching(message),
  });
});
