import { CountersignError } from './countersign-error.ts';

/** Waits for a host's code, but not for ever. */
export async function within<Value>(ms: number, work: Value | PromiseLike<Value>): Promise<Value> {
  const { promise: overdue, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(
    () => reject(new CountersignError('timed-out', `It took more than ${ms} ms.`)),
    ms,
  );
  try {
    return await Promise.race([work, overdue]);
  } finally {
    clearTimeout(timer);
  }
}
