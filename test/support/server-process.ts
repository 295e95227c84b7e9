import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts a server, waits until its log says that it is ready, and gives the function that stops it. */
export async function startProcess(
  [program, ...args]: string[],
  ready: RegExp,
  stopSignal: NodeJS.Signals,
): Promise<() => Promise<void>> {
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const kill = () => child.kill(stopSignal);
  process.once('exit', kill);
  const exited = new Promise((resolve) => child.once('close', resolve));

  await new Promise<void>((resolve, reject) => {
    let log = '';
    child.stderr.on('data', (chunk) => {
      log = (log + chunk).slice(-10_000);
      if (ready.test(log)) resolve();
    });
    child.once('error', reject);
    exited.then(() => reject(new Error(`${program} ended before it was ready:\n${log}`)));
  });

  return async () => {
    process.off('exit', kill);
    kill();
    await exited;
  };
}
