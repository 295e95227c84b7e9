import { appendFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

/** A program that speaks only the newer generation. Its tool `crash` has an effect, and then the program dies. */
function createServer(): McpServer {
  const server = new McpServer({ name: 'mortal', version: '1' });
  server.registerTool('pid', {}, () => ({ content: [{ type: 'text', text: String(process.pid) }] }));
  server.registerTool('crash', {}, () => {
    appendFileSync('effects', 'x');
    process.exit(1);
  });
  return server;
}
serveStdio(createServer, { legacy: 'reject' });
