import pLimit from 'p-limit';
import type { ToolContext } from '../tool.ts';
import type { Action, DesktopDriver } from './driver.ts';
import { admit } from './rate-cap.ts';

/** The one screen that all sessions share: it takes actions in turn, and only so many from each workspace. */
export class Desktop {
  readonly driver: DesktopDriver;
  readonly #inTurn = pLimit(1);

  constructor(driver: DesktopDriver) {
    this.driver = driver;
  }

  perform(action: Action, context: ToolContext): Promise<void> {
    const { signal } = context;
    admit(context);
    return this.#inTurn(() => {
      signal.throwIfAborted();
      return this.driver.perform(action, signal);
    });
  }
}
