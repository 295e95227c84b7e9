import pLimit from 'p-limit';
import { CountersignError } from '../../countersign-error.ts';
import type { ToolContext } from '../tool.ts';
import type { Action, DesktopDriver } from './driver.ts';

const maxActions = 500;
const windowMs = 10 * 60_000;

/** The one screen that all sessions share: it takes actions in turn, and only so many from each workspace. */
export class Desktop {
  readonly driver: DesktopDriver;
  readonly #inTurn = pLimit(1);
  readonly #recent = new Map<string, number[]>();

  constructor(driver: DesktopDriver) {
    this.driver = driver;
  }

  /** Counts an action against the cap, or refuses it. */
  admit(workspace: string): void {
    const now = performance.now();
    const times = (this.#recent.get(workspace) ?? []).filter((time) => time > now - windowMs);
    if (times.length >= maxActions) {
      const seconds = Math.ceil(((times[0] as number) + windowMs - now) / 1000);
      throw new CountersignError(
        'rate-limited',
        `This workspace has had its ${maxActions} desktop actions for 10 minutes. Wait ${seconds} s, and tell the user.`,
        { retryable: true },
      );
    }
    this.#recent.set(workspace, [...times, now]);
  }

  perform(action: Action, { workspace, signal }: ToolContext): Promise<void> {
    this.admit(workspace);
    return this.#inTurn(() => {
      signal.throwIfAborted();
      return this.driver.perform(action, signal);
    });
  }
}
