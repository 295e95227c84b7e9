// The least that a server can do for a request: echo it, or given a database, read its file and commit the reply.
import { readFileSync } from 'node:fs';
import { WebSocketServer } from 'ws';
import { syncedCommit } from './synced-commit.ts';

const commit = process.argv[2] && syncedCommit(process.argv[2]);

function replyTo(frame): string {
  if (!commit || !frame.input) return JSON.stringify(frame);
  const reply = JSON.stringify({ id: frame.id, output: readFileSync(frame.input.input.path, 'utf8') });
  commit(reply);
  return reply;
}

const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () => process.send(server.address().port));
server.on('connection', (socket) =>
  socket.on('message', (data) => socket.send(replyTo(JSON.parse(String(data))))),
);
process.on('disconnect', () => process.exit());
