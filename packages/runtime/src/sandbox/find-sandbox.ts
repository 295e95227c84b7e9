import { messageOf } from '../countersign-error.ts';
import { findBubblewrap } from './bubblewrap.ts';
import type { Sandbox } from './sandbox.ts';
import { findSeatbelt } from './seatbelt.ts';

const finders: Partial<Record<NodeJS.Platform, (dataDir: string) => Promise<Sandbox>>> = {
  linux: findBubblewrap,
  darwin: findSeatbelt,
};

export type SandboxSearch = { sandbox: Sandbox } | { sandbox?: undefined; reason: string };

/** Tries out this platform's sandbox, since one that is installed may still be forbidden, as in most containers. */
export async function findSandbox(dataDir: string): Promise<SandboxSearch> {
  const find = finders[process.platform];
  if (!find) return { reason: `there is no sandbox for ${process.platform}` };
  try {
    return { sandbox: await find(dataDir) };
  } catch (error) {
    return { reason: messageOf(error) };
  }
}
