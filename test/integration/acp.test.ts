import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { client, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import { acpApprovals } from '@countersign/adapters/acp';
import { expect, onTestFinished, test } from 'vitest';
import { servePage } from '../../apps/demo/dist/serve-page.js';
import { root } from '../../scripts/run.ts';
import { openTab } from '../support/browser.ts';
import { fixture } from '../support/fixture.ts';
import { inTurn, mockModel } from '../support/mock-model.ts';
import { offline } from './offline.ts';

/** All that would reach a network, or ask the model on the side, is off. */
const settings = {
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  model: { catalogRefresh: false },
  memory: { enableManagedAutoMemory: false },
  ui: { enableFollowupSuggestions: false },
  permissions: { ask: ['Read'] },
  security: { auth: { selectedType: 'openai' } },
};
const switches = {
  QWEN_CODE_DISABLE_PRECONNECT: '1',
  QWEN_CODE_NO_RELAUNCH: '1',
  QWEN_DISABLE_AUTO_TITLE: '1',
  NODE_DISABLE_COMPILE_CACHE: '1',
};

async function startQwen(cwd: string, modelUrl: string) {
  const { env, reached } = await offline({ '.qwen/settings.json': JSON.stringify(settings) });
  const model = { OPENAI_BASE_URL: modelUrl, OPENAI_API_KEY: 'none', OPENAI_MODEL: 'mock' };
  const qwen = spawn(join(root, 'node_modules/.bin/qwen'), ['--acp', '--approval-mode', 'default'], {
    cwd,
    env: { ...env, ...switches, ...model },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const closed = once(qwen, 'close');
  onTestFinished(async () => {
    qwen.kill('SIGKILL');
    await closed;
  });
  return { stream: ndJsonStream(Writable.toWeb(qwen.stdin), Readable.toWeb(qwen.stdout)), reached };
}

test("Qwen Code's edit waits for a yes in the browser, and its reads and commands meet our rules", async () => {
  const before = 'export const greeting = "Hullo";\n';
  const { runtime, session, workspace, read } = await fixture({
    files: { 'greeting.js': before, 'private/notes.txt': 'The vault is under the stairs.' },
    rules: [
      { action: 'deny', command: 'rm *' },
      { action: 'deny', path: 'private/**' },
    ],
  });
  const file_path = join(workspace, 'greeting.js');
  const model = await mockModel(
    inTurn(
      { calls: [['read_file', { file_path }]] },
      { calls: [['edit', { file_path, old_string: 'Hullo', new_string: 'Hello' }]] },
      { text: 'It is spelt right now.' },
      { calls: [['read_file', { file_path: join(workspace, 'private/notes.txt') }]] },
      { calls: [['run_shell_command', { command: 'rm greeting.js', is_background: false }]] },
      { calls: [['run_shell_command', { command: 'touch made', is_background: false }]] },
    ),
  );
  const served = await servePage(runtime, { sessionId: session.id });
  onTestFinished(() => served.close());
  const { stream, reached } = await startQwen(workspace, model.url);
  const { page, problems, button } = await openTab(served.url);
  const card = page.locator('[data-cs-approval]');

  const { requestPermission, sessionUpdate } = acpApprovals(runtime, session, { agent: 'qwen' });
  await client()
    .onRequest('session/request_permission', requestPermission)
    .onNotification('session/update', sessionUpdate)
    .connectWith(stream, async (agent) => {
      await agent.request('initialize', { protocolVersion: PROTOCOL_VERSION });
      const { sessionId } = await agent.request('session/new', { cwd: workspace, mcpServers: [] });
      const prompt = (text: string) =>
        agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });

      const fixing = prompt('Fix the spelling');
      await Promise.race([fixing, card.getByText('Edit greeting.js').waitFor()]);
      await expect.poll(() => card.locator('[data-cs-part=diff]').innerText()).toMatch(/Hullo.*Hello/s);
      expect(read('greeting.js')).toBe(before);
      await button('Allow').click();
      expect((await fixing).stopReason).toBe('end_turn');
      expect(read('greeting.js')).toBe(before.replace('Hullo', 'Hello'));

      await prompt('Read my notes');
      await page.getByText('A rule denies “private/**”.').waitFor();

      await prompt('Tidy up');
      await page.getByText('A rule denies “rm *”.').waitFor();

      const making = prompt('Make a file');
      await Promise.race([making, card.getByText('Run touch made').waitFor()]);
      await button('Deny').click();
      await making;
    });

  expect([existsSync(file_path), existsSync(join(workspace, 'made'))]).toEqual([true, false]);
  expect([...problems, ...reached]).toEqual([]);
});
