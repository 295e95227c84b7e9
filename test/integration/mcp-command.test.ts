import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test, vi } from 'vitest';
import { root } from '../../scripts/run.ts';
import { openTab } from '../support/browser.ts';
import { temporaryFolder, writeFiles } from '../support/fixture.ts';

test("`countersign mcp` holds a client's edit until it is allowed in the browser, and ends with its client", async () => {
  const workspace = temporaryFolder();
  writeFiles(workspace, { 'notes.md': '# Notes\n\nBuy milk\n' });
  const notes = (): string => readFileSync(join(workspace, 'notes.md'), 'utf8');
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [join(root, 'bin/countersign.js'), 'mcp', '--no-open', '--data-dir', temporaryFolder()],
    cwd: workspace,
    stderr: 'pipe',
  });
  let log = '';
  transport.stderr.on('data', (chunk) => (log += chunk));
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  client.onerror = vi.fn();
  onTestFinished(() => client.close());
  await client.connect(transport);
  expect(client.getProtocolEra()).toBe('modern');

  const onprogress = vi.fn();
  const edit = { path: 'notes.md', old_string: 'milk', new_string: 'oat milk' };
  const result = client.callTool(
    { name: 'edit_file', arguments: edit },
    { onprogress, resetTimeoutOnProgress: true },
  );
  await expect.poll(() => log).toMatch(/http:\S+\n/);
  const { page, problems, button } = await openTab(log.match(/http:\S+/)[0]);
  await expect.poll(() => page.locator('[data-cs-part=diff]').innerText()).toContain('Buy oat milk');
  await expect.poll(() => onprogress.mock.lastCall?.[0].message).toContain('Edit notes.md');
  // This client started the command twice, the first time only to learn its protocol.
  const sessions = page.getByRole('navigation', { name: 'Sessions' }).getByRole('link');
  await expect.poll(() => sessions.allInnerTexts()).toEqual([expect.stringContaining('MCP client')]);
  expect(notes()).not.toContain('oat');
  await button('Allow').click();
  expect([(await result).isError, notes()]).toEqual([false, '# Notes\n\nBuy oat milk\n']);

  // Anything else on standard output would have been an error of the protocol.
  expect(client.onerror).not.toHaveBeenCalled();
  expect(problems).toEqual([]);
  const url = page.url();
  await client.close();
  await expect(fetch(url)).rejects.toThrow('fetch failed');
});
