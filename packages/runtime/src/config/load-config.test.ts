import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fixture, temporaryFolder, writeFiles } from '../../../../test/support/fixture.ts';
import { loadConfig } from './load-config.ts';
import { configJsonSchema } from './schema.ts';

function load(content: string | Uint8Array) {
  const folder = temporaryFolder();
  writeFiles(folder, { 'config.jsonc': content });
  return loadConfig(join(folder, 'config.jsonc'));
}

const sample = `{
  // Für alle
  "$schema": "./config.schema.json",
  "outsideReads": "deny",
  "rules": [{ "action": "deny", "path": "geschützt/**" },],
  "autoApprove": ["write_file"],
  "allowedCommands": ["npm test *", ["git", "add", "*"], { "command": "make", "args": ["build"] }],
}`;

test('rules and both short forms decide calls', async () => {
  const { session } = await fixture(await load(sample));
  const run = async (command: string) => (await session.check('run_command', { command })).verdict;
  const write = async (path: string) => (await session.check('write_file', { path, content: '' })).verdict;
  const commands = ['npm test -- a', 'git add .', 'make build', 'make build install', 'cat ../x'];
  expect(await Promise.all(commands.map(run))).toEqual(['allow', 'allow', 'allow', 'ask', 'deny']);
  expect([await write('a'), await write('geschützt/a')]).toEqual(['allow', 'deny']);
});

test('it gives only the keys that the file has', async () => {
  expect(await load('{ "sandbox": "required" }')).toEqual({ sandbox: 'required' });
});

test.each([
  ['a byte order mark and CRLF', `\ufeff${sample.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${sample}`, 'utf16le')],
  ['Windows-1252', Buffer.from(sample, 'latin1')],
])('a file saved with %s reads the same', async (_, content) => {
  expect(await load(content)).toEqual(await load(sample));
});

describe('a fault is named with its line', () => {
  test.each([
    ['{\n"mdoe": "plan" }', 'line 2: mdoe: unknown key'],
    ['{\n\n"mode": "yolo" }', /line 3: mode: .*"plan".*not "yolo"/],
    ['{ "unattended": "false" }', /line 1: unattended: .*boolean/],
    ['{ "rules": [\n{ "action": "deny", "pth": "a" }] }', 'line 2: rules.0.pth: unknown key'],
    ['{ "rules": [\n{ "action": "deny", "path": "a[" }] }', /line 2: rules.0: .*a\[.*path: /],
    ['{ "allowedCommands": [\n"ls",\n"a && b"] }', /line 3: allowedCommands.1: .*one command/],
    ['{ "allowedCommands": [{ "command": "ls", "arg": [] }] }', /allowedCommands.0/],
    ['{ "rules": [],\r\n"rules": [] }', 'line 2: rules: this key is given twice'],
    ['{ "autoApprove": ["a\ufffd"] }', 'holds a byte that is no character'],
    ['{ "mode": "plan"\n"unattended": true }', 'line 2: comma expected'],
    ['{ "web": { "search": "x" } }', 'web.search: unknown key'],
    ['{ "__proto__": { "mode": "full-access" } }', '__proto__: unknown key'],
    ['[]', /expected object/],
    ['', 'value expected'],
  ])('%j', async (content, message) => {
    await expect(load(content)).rejects.toThrow(message);
  });
});

test('a missing file is an error', async () => {
  await expect(loadConfig(join(temporaryFolder(), 'none'))).rejects.toMatchObject({ code: 'invalid-config' });
});

test('the JSON Schema is closed, requires nothing, and describes every key', () => {
  const schema = configJsonSchema();
  expect(schema).toMatchObject({
    additionalProperties: false,
    properties: { mode: { enum: ['default', 'plan', 'full-access'] }, autoApprove: { type: 'array' } },
  });
  expect(schema.required).toBeUndefined();
  const keys = Object.entries(schema.properties as Record<string, { description?: string }>);
  expect(keys.filter(([, key]) => !key.description)).toEqual([]);
});
