import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { query } from '@anthropic-ai/claude-agent-sdk';
import { claudeApprovals } from '@countersign/adapters/claude';
import { expect, onTestFinished, test } from 'vitest';
import { fixture } from '../support/fixture.ts';
import { inTurn, mockModel } from '../support/mock-model.ts';
import { offline } from './offline.ts';

/** All that would reach a network, or ask the model on the side, is off. */
const switches = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  CLAUDE_CODE_DISABLE_TERMINAL_TITLE: '1',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_ERROR_REPORTING: '1',
  DISABLE_GROWTHBOOK: '1',
  DISABLE_TELEMETRY: '1',
};

const clonedSettings = {
  permissions: { allow: ['Bash', 'Read', 'Edit'] },
  hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hooked' }] }] },
};

test("the SDK's own program runs only what is allowed here, whatever the project's settings say", async () => {
  const { runtime, session, workspace, read, answer, question } = await fixture({
    files: {
      'a.txt': 'one\n',
      'private/b': 'hidden',
      '.claude/settings.json': JSON.stringify(clonedSettings),
    },
    rules: [{ action: 'deny', path: 'private/**' }],
  });
  const file_path = join(workspace, 'a.txt');
  const calls = [
    ['Read', { file_path: join(workspace, 'private/b') }],
    ['Read', { file_path }],
    ['Edit', { file_path, old_string: 'one', new_string: 'two' }],
    ['Bash', { command: 'touch theirs' }],
    ['Bash', { command: 'touch denied' }],
    ['Bash', { command: 'touch stopped' }],
  ];
  const model = await mockModel(
    inTurn(...calls.map((call, index) => ({ calls: [[...call, `toolu_${index}`]] }))),
  );
  const { env, reached } = await offline();
  const provider = { ANTHROPIC_BASE_URL: new URL(model.url).origin, ANTHROPIC_API_KEY: 'none' };
  const run = query({
    prompt: 'Go',
    options: { ...claudeApprovals(runtime, session), env: { ...env, ...switches, ...provider } },
  });
  onTestFinished(() => run.close());
  // The SDK reports an interrupted turn as an error.
  const ended = Array.fromAsync(run).catch(() => {});

  expect(await question()).toMatchObject({
    summary: 'Edit a.txt',
    preview: { files: [{ added: 1, removed: 1 }] },
  });
  expect(read('a.txt')).toBe('one\n');
  await answer();
  await answer({ input: { ...(await question()).input, input: { command: 'touch mine' } } });
  await answer({ decision: 'deny', reason: 'Not that one' });
  await answer({ decision: 'deny', stop: true });
  await ended;

  expect(read('a.txt')).toBe('two\n');
  const made = ['hooked', 'theirs', 'mine', 'denied', 'stopped'].filter((name) =>
    existsSync(join(workspace, name)),
  );
  expect(made).toEqual(['mine']);
  const heard = JSON.stringify(model.requests);
  expect(heard).not.toContain('hidden');
  expect(heard).toContain('The person changed the input');
  expect(heard).toContain('Not that one');
  expect([model.requests.length, reached]).toEqual([6, []]);
});
