// A runtime and its server in a process of their own, for tests and benchmarks that kill it or weigh it.
// It is plain JavaScript, because stripping types takes memory that a built host does not need.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as delay } from 'node:timers/promises';
import { createRuntime, defineTool } from '@countersign/runtime';
import { bearerToken, createServer } from '@countersign/runtime/server';
import { z } from 'zod';

const { url, effects, port, server: serverOptions, ...options } = JSON.parse(process.argv[2]);

const mark = {
  description: 'Adds a line to a file that the test reads',
  input: z.object({ id: z.string(), pauseMs: z.number().default(0) }),
  async execute({ input }) {
    appendFileSync(effects, `${input.id}\n`);
    await delay(input.pauseMs);
    return 'marked';
  },
};
const marked = (id) => existsSync(effects) && readFileSync(effects, 'utf8').split('\n').includes(id);
const nothing = { description: 'Does nothing', input: z.object({}), execute: () => '' };
const tools = [
  defineTool({ ...mark, name: 'mark' }),
  defineTool({ ...mark, name: 'mark_checked', reconcile: ({ input }) => marked(input.id) && 'marked' }),
  defineTool({ ...nothing, name: 'noop', sideEffect: 'none' }),
  defineTool({ ...nothing, name: 'noop_effect', sideEffect: 'external' }),
];

const store = url && (await import('@countersign/runtime/postgres')).postgres(url);
const logger = {
  info() {},
  error: (fields, message) => process.send({ logged: `${message}: ${fields.error}` }),
};
const runtime = await createRuntime({
  sandbox: 'off',
  ...options,
  tools,
  store,
  logger: options.logger && logger,
});
const authenticate = (request) => {
  const role = bearerToken(request);
  return ['agent', 'approver', 'viewer'].includes(role)
    ? { id: role, roles: [role], sessions: '*', owner: 'local' }
    : null;
};
const listening = await createServer(runtime, { ...serverOptions, authenticate }).listen({ port });

const loop = monitorEventLoopDelay({ resolution: 5 });
process.on('message', () => {
  process.send({ rss: process.memoryUsage.rss(), longestBlockMs: loop.max / 1e6 });
  loop.enable();
  loop.reset();
});
process.on('disconnect', () => process.exit());
process.send({ url: listening.url });
