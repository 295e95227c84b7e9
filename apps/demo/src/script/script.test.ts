import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createAgent, scriptedModel } from '@countersign/agent';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { type Files, fixture } from '../../../../test/support/fixture.ts';
import { script } from './script.ts';

function firstCall(message: string) {
  const run = script({ message, instructions: '', earlier: [] });
  const step = typeof run === 'string' ? undefined : run.next();
  return step?.done === false ? step.value.calls[0] : undefined;
}

async function demoOn(files: Files, mode: 'default' | 'full-access' = 'default') {
  const app = await fixture({ files, mode });
  const agent = createAgent(app.runtime, { model: scriptedModel(script) });
  onTestFinished(() => agent.close());
  const send = (text: string) => agent.send(app.session, text);
  async function lastWords() {
    expect(await agent.settled(app.session)).toMatchObject({ status: 'done' });
    return (await app.session.history()).messages.at(-1)?.text;
  }
  return { ...app, send, lastWords };
}

test.each([
  ['Create hello.txt', 'hello.txt', 'Hello, world!'],
  ['could you please make a file called `hello.txt`?', 'hello.txt', 'Hello, world!'],
  ['I need a hello.txt.', 'hello.txt', 'Hello, world!'],
  ['hello.txt', 'hello.txt', 'Hello, world!'],
  ['Make me a hello world file', 'hello.txt', 'Hello, world!'],
  ['Write "fix the plan" to notes/grüße.md', 'notes/grüße.md', 'fix the plan'],
  ['create hello.txt containing good morning', 'hello.txt', 'good morning'],
])('%s', (message, path, line) => {
  expect(firstCall(message)).toEqual({ tool: 'write_file', input: { path, content: `${line}\n` } });
});

test.each(['Delete hello.txt', "Don't create hello.txt", 'What is in hello.txt?', 'hello'])(
  '"%s" writes nothing',
  (message) => {
    expect(firstCall(message)?.tool).not.toBe('write_file');
  },
);

test('any message gets a call or an answer', () => {
  const word = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('create', 'run', 'rename', 'to', 'a.txt', '`', '"', 'search', 'remember'),
  );
  fc.assert(
    fc.property(fc.array(word), (words) => {
      const run = script({ message: words.join(' '), instructions: '', earlier: [] });
      expect(typeof run === 'string' ? run : run.next().value).toBeTruthy();
    }),
    { seed: 1 },
  );
});

test.each<[string, Files]>([
  ['an empty folder', {}],
  ['a folder with odd names', { '-n it\'s "a" [b].py': 'def old(): pass\n', 'é/$(x).md': 'old\n' }],
])('every scene comes to an end in %s', async (_, files) => {
  const { send, lastWords, session, read } = await demoOn(files, 'full-access');
  for (const message of [
    'Fix the bug',
    'Plan it',
    'Rename old to fresh',
    'Draw a diagram',
    'Revise the page',
    'Explore with a subagent',
    'List the files',
    'Search for old',
    'Remember tabs',
    'What did it cost?',
  ]) {
    await send(message);
    expect(await lastWords(), message).not.toMatch(/undefined|did not go through/);
  }
  expect((await session.history({ limit: 200 })).calls.filter(({ status }) => status !== 'done')).toEqual([]);
  for (const path of Object.keys(files)) expect(read(path)).toContain('fresh');
});

test('a reason that names another file is followed', async () => {
  const { send, answer, lastWords, workspace } = await demoOn({});
  await send('Create hello.txt');
  await answer({ decision: 'deny', reason: 'Not hello.txt, call it hi.txt' });
  expect((await answer()).summary).toBe('Create hi.txt');
  await lastWords();
  expect(['hello.txt', 'hi.txt'].map((path) => existsSync(join(workspace, path)))).toEqual([false, true]);
});

test('a file that is there is added to, even after the script has read it', async () => {
  const { send, lastWords, read } = await demoOn({ 'hello.txt': 'mine\r\n\r\ntoo\r\n' }, 'full-access');
  for (const message of ['Show hello.txt', 'Create hello.txt']) await send(message).then(lastWords);
  expect(read('hello.txt')).toBe('mine\r\n\r\ntoo\r\nHello, world!\r\n');
});

test('in plan mode a change is proposed as a plan first', async () => {
  const { send, answer, lastWords, session, read } = await demoOn({});
  await session.setMode('plan');
  await send('Create hello.txt');
  expect([(await answer()).tool, (await answer()).tool]).toEqual(['update_plan', 'write_file']);
  await lastWords();
  expect(read('hello.txt')).toBe('Hello, world!\n');
});
