import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { connect } from '../support/socket.ts';

/** A client of the bare server, which runs in a process of its own. */
export async function startBareServer(database = '') {
  const child = fork(join(import.meta.dirname, 'bare-server.main.ts'), [database]);
  const [port] = await once(child, 'message');
  return { ...(await connect(`http://127.0.0.1:${port}`)), [Symbol.dispose]: () => void child.kill() };
}
