import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { requests, serverFrameSchema } from '@countersign/protocol';
import * as fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { temporaryFolder, writeFiles } from '../support/fixture.ts';
import { startHost } from '../support/host-process.ts';

const total = 100_000;
const overHttp = 3000;
const batch = 1000;

const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(
    '__proto__',
    'constructor',
    '',
    '\0',
    '\ud800',
    '../..',
    -1,
    2 ** 53,
    1e308,
    'x'.repeat(300),
  ),
);
const mostly = (...values: unknown[]) => fc.oneof({ arbitrary: fc.constantFrom(...values), weight: 5 }, junk);
const some = (fields: object) => fc.record(fields, { requiredKeys: [] });
const callId = mostly(...Array.from({ length: 300 }, (_, n) => `c${n}`));
const sessionId = mostly('main', 'other');

// Nothing here is a yes: no answer has the real digest, and no rule or mode allows.
const known = {
  'calls.submit': fc.record({
    tool: mostly('mark', 'write_file', 'read_file', 'noop', 'mark@2'),
    input: mostly({ id: 'a' }, { path: 'f', content: 'x' }, { path: '../effects', content: 'x' }, {}),
    callId,
    waitMs: fc.constant(0),
  }),
  'calls.cancel': some({ callId }),
  'calls.get': some({ callId }),
  'approvals.answer': fc.record({
    approvalId: callId.map((id) => (typeof id === 'string' ? `${id}#1` : id)),
    answer: some({
      digest: junk,
      decision: mostly('allow', 'deny'),
      hunks: mostly([0]),
      input: junk,
      remember: mostly({ scope: 'always' }),
    }),
  }),
  'rules.add': fc.record({
    scope: mostly('session'),
    rules: fc.array(some({ action: mostly('ask'), tool: junk, command: junk, path: junk, host: junk }), {
      maxLength: 2,
    }),
  }),
  'mode.set': some({ mode: mostly('default', 'plan') }),
  'audit.list': some({ text: junk, limit: mostly(1), before: junk, since: junk }),
  'sessions.history': some({ before: junk, limit: mostly(1) }),
};
const request = fc.oneof(
  ...Object.entries(known).map(([name, input]) => fc.record({ name: fc.constant(name), input, sessionId })),
  fc.record({
    name: mostly(...Object.keys(requests)),
    input: fc.dictionary(fc.string(), junk, { minKeys: 1, maxKeys: 2 }),
    sessionId,
  }),
);
const wellFormed = fc
  .oneof(
    { arbitrary: request.map((fields) => ({ type: 'request', id: 'fuzz', ...fields })), weight: 12 },
    some({ type: mostly('subscribe', 'unsubscribe', 'hello', 'request'), sessionId: junk, since: junk }),
  )
  .map((frame) => JSON.stringify(frame));
const frame = fc.oneof(
  { arbitrary: wellFormed, weight: 12 },
  fc.tuple(wellFormed, fc.nat(200)).map(([text, length]) => text.slice(0, length)),
  fc.uint8Array({ maxLength: 40 }),
);
const nested = `{"type":"request","id":"fuzz","name":"calls.submit","sessionId":"main","input":{"tool":"mark","input":${'['.repeat(100_000)}${']'.repeat(100_000)}}}`;

it(`takes ${total} generated frames and requests in 256 MB, and runs nothing`, {
  timeout: 240_000,
}, async () => {
  const root = temporaryFolder();
  writeFiles(root, { 'workspace/keep': '' });
  const [workspace, dataDir, effects] = ['workspace', 'data', 'effects'].map((name) => join(root, name));
  const options = {
    workspace,
    dataDir,
    effects,
    logger: true,
    server: { limits: { requestsPerSecond: total } },
  };
  const host = await startHost(options, ['--max-old-space-size=256']);
  onTestFinished(host.kill);
  const clients = await Promise.all(['agent', 'approver'].map(host.connect));
  const outcomes = new Set();

  for (let seed = 0; seed < (total - overHttp) / batch; seed++) {
    const client = clients[seed % 2];
    for (const data of await fc.sample(frame, { seed, numRuns: batch })) client.socket.send(data);
    if (seed < 2) client.socket.send(nested);
    await client.request('tools.list');
    for (const received of client.frames.splice(0)) {
      outcomes.add(
        serverFrameSchema.parse(received).error?.code ?? received.output?.error?.code ?? received.type,
      );
    }
  }
  const posts = await fc.sample(
    fc.tuple(request, fc.constantFrom('agent', 'approver', 'stranger'), fc.nat(400)),
    { seed: 1, numRuns: overHttp },
  );
  const post = async ([{ name, input, sessionId: id }, role, length]) => {
    const path = [id, name]
      .map((part) => encodeURIComponent(JSON.stringify(part).replaceAll('"', '')))
      .join('/');
    const headers = { authorization: `Bearer ${role}`, 'content-type': 'application/json' };
    const response = await fetch(`${host.url}/sessions/${path}`, {
      method: 'POST',
      headers,
      body: JSON.stringify(input).slice(0, length),
    });
    await response.arrayBuffer();
    outcomes.add(response.status);
  };
  while (posts.length > 0) await Promise.all(posts.splice(0, 20).map(post));

  expect([...outcomes]).toEqual(
    expect.arrayContaining([
      'reply',
      'invalid-frame',
      'stale-digest',
      'too-large',
      'still-waiting',
      200,
      400,
      401,
    ]),
  );
  expect([...outcomes].filter((outcome) => ['internal', 'store-failed', 500, 503].includes(outcome))).toEqual(
    [],
  );
  expect([host.logged, existsSync(effects), readdirSync(workspace)]).toEqual([[], false, ['keep']]);
  expect((await fetch(`${host.url}/health`)).status).toBe(200);
});
