import { CountersignError } from '../../countersign-error.ts';

/** The server's own timeout comes this long after the call's, for when the runtime is no longer there. */
export const serverGraceMs = 1000;

export async function loadDriver<Driver>(name: string, load: () => Promise<Driver>): Promise<Driver> {
  try {
    return await load();
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw cause;
    throw new CountersignError(
      'missing-driver',
      `This database needs a driver. Ask the user to run: npm install ${name}`,
    );
  }
}

/** A driver's own message names the user and the server, so only its code is passed on. */
export function connectionError(cause: unknown): CountersignError {
  const code = (cause as NodeJS.ErrnoException).code ?? 'no code';
  return new CountersignError(
    'connection-failed',
    `Could not connect to the database (${code}). Try again, or ask the user to check the connection.`,
    { retryable: true },
  );
}

/** A server goes on with a statement when its client is gone, so it is told to stop before this process ends. */
export function onStop(cancel: () => Promise<unknown>): Disposable {
  const stop = (): unknown => cancel().finally(() => process.exit());
  process.once('SIGTERM', stop);
  return { [Symbol.dispose]: () => process.off('SIGTERM', stop) };
}
