import { expect, test } from 'vitest';
import { fixture } from '../../../../test/support/fixture.ts';
import { claudeApprovals } from './index.ts';

async function setUp(options = {}) {
  const world = await fixture({ files: { 'a.txt': 'one\n', 'private/b': 'b' }, ...options });
  const { canUseTool } = claudeApprovals(world.runtime, world.session);
  const ask = (name: string, input: Record<string, unknown>, more = {}) =>
    canUseTool(name, input, {
      signal: new AbortController().signal,
      toolUseID: 'use',
      requestId: 'r',
      ...more,
    });
  return { ...world, ask };
}

test.each([
  ['Read', { file_path: 'a.txt' }, 'allow'],
  ['Read', { file_path: 'private/b' }, 'deny'],
  ['Read', { file_path: '~/.ssh/config' }, 'deny'],
  ['Read', {}, 'deny'],
  ['Grep', { pattern: 'x', path: 'a.txt' }, 'allow'],
  ['Grep', { pattern: 'x' }, 'deny'],
  ['Glob', { pattern: '**/*.txt' }, 'allow'],
  ['Glob', { pattern: '../*' }, 'deny'],
  ['Write', { file_path: 'src/new', content: '' }, 'allow'],
  ['Write', { file_path: 'new', content: '' }, 'deny'],
  ['Edit', { file_path: 'src/new', old_string: '', new_string: 'x' }, 'allow'],
  ['NotebookEdit', { notebook_path: 'private/n.ipynb', new_source: '' }, 'deny'],
  ['Bash', { command: 'npm test' }, 'allow'],
  ['Bash', { command: 'npm test; make' }, 'deny'],
  ['Bash', { command: 'npm test', dangerouslyDisableSandbox: true }, 'deny'],
  ['Monitor', { command: 'npm test' }, 'allow'],
  ['Monitor', { command: 'make' }, 'deny'],
  ['WebFetch', { url: 'https://docs.test/a' }, 'allow'],
  ['WebFetch', { url: 'https://other.test/a' }, 'deny'],
  ['TodoWrite', { todos: [] }, 'allow'],
  ['Agent', { prompt: 'Look' }, 'allow'],
  ['Agent', { prompt: 'Look', isolation: 'remote' }, 'deny'],
  ['mcp__tracker__close', {}, 'deny'],
  ['constructor', {}, 'deny'],
])('with nobody to ask, %s %j is answered %s', async (name, input, behavior) => {
  const rules = [
    { action: 'deny', path: 'private/**' },
    { action: 'allow', path: 'src/**' },
    { action: 'allow', command: 'npm test *' },
    { action: 'allow', host: 'docs.test' },
  ];
  const { ask } = await setUp({ rules, unattended: true });
  expect((await ask(name, input))?.behavior).toBe(behavior);
});

test('suppressAlwaysAllowRule leaves nothing to remember, and defaultToNo needs a second confirmation', async () => {
  const { ask, answer } = await setUp({ mode: 'full-access' });
  const once = ask('Bash', { command: 'make' }, { suppressAlwaysAllowRule: true });
  expect((await answer()).choices.filter(({ remember }) => remember)).toEqual([]);
  await once;
  const careful = ask('Bash', { command: 'make' }, { defaultToNo: true });
  await expect(answer()).rejects.toThrow('second confirmation');
  await answer({ confirmed: true });
  expect((await careful)?.behavior).toBe('allow');
});

test('an edit of the folder is refused, since Claude would not follow it', async () => {
  const { ask, answer, question } = await setUp();
  const outcome = ask('Bash', { command: 'cat b; make' });
  await answer({ input: { ...(await question()).input, cwd: 'other' } });
  expect((await outcome)?.behavior).toBe('deny');
});

test('an abort takes the question back', async () => {
  const { ask, question, session } = await setUp();
  const abort = new AbortController();
  const outcome = ask('Bash', { command: 'make' }, { signal: abort.signal });
  await question();
  abort.abort();
  expect(await outcome).toMatchObject({ behavior: 'deny', interrupt: true });
  expect(await session.pending()).toEqual([]);
});
