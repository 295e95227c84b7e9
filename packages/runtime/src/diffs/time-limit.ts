import { createContext, Script } from 'node:vm';

const context = createContext({});
const call = new Script('work()');

/** Throws once the time is up. Nothing else in Node can stop a regular expression midway. */
export function runWithin(milliseconds: number, work: () => void): void {
  context.work = work;
  call.runInContext(context, { timeout: milliseconds });
}
