import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { type Files, temporaryFolder, writeFiles } from '../support/fixture.ts';

/**
 * The whole environment of somebody else's agent: a home of its own, none of this user's keys, and a proxy that
 * leads nowhere. `reached` holds what the agent asked that proxy for.
 */
export async function offline(files: Files = {}) {
  const home = temporaryFolder();
  writeFiles(home, files);
  const reached: string[] = [];
  const proxy = createServer((socket) =>
    socket
      .on('error', () => {})
      .once('data', (data) => {
        reached.push(String(data).split('\r\n')[0]);
        socket.destroy();
      }),
  );
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const url = `http://127.0.0.1:${proxy.address().port}`;
  const proxies = { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' };
  return { env: { PATH: process.env.PATH, HOME: home, TMPDIR: home, ...proxies }, reached };
}
