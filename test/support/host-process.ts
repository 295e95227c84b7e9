import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { connect } from './socket.ts';

/** Starts a runtime in another process. Its tokens are the names of the roles. */
export async function startHost(options: object, nodeArguments: string[] = []) {
  const conditions = process.execArgv.filter((argument) => argument.startsWith('--conditions='));
  const child = fork(join(import.meta.dirname, 'host-process.main.js'), [JSON.stringify(options)], {
    execArgv: [...conditions, ...nodeArguments],
  });
  const exited = once(child, 'exit');
  const logged: string[] = [];
  child.on('message', (message) => message.logged && logged.push(message.logged));
  const next = (key: string) =>
    new Promise((resolve, reject) => {
      const listener = (message) => {
        if (!(key in message)) return;
        child.off('message', listener);
        resolve(message);
      };
      child.on('message', listener);
      exited.then(([code]) => reject(new Error(`The host exited with ${code}.`)));
    });
  const { url } = await next('url');
  return {
    url,
    logged,
    pid: child.pid,
    connect: (role: string) => connect(url, role),
    /** Its memory now, and the longest that its event loop was blocked since it was last weighed. */
    weigh() {
      child.send('weigh');
      return next('rss');
    },
    async kill() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}
