import { serveMcp } from '@countersign/adapters/mcp';
import { createRuntime } from '@countersign/runtime';
import { createServer } from '@countersign/runtime/server';

/** Countersign as an MCP server in a process of its own. It tells where to answer on standard error. */
const { pace, ...options } = JSON.parse(process.argv[2]);
const runtime = await createRuntime({ sandbox: 'off', ...options });
const server = createServer(runtime);
const session = await runtime.openSession({ id: 'main' });
console.error(JSON.stringify({ url: (await server.listen()).url, token: server.tokens?.approver }));
await (await serveMcp(session, pace)).closed;
await server.close();
await runtime.close();
