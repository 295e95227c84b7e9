import { mkdtempDisposable, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CountersignError, messageOf } from '../../countersign-error.ts';
import { runScript } from '../../sandbox/run-script.ts';
import type { Launch } from '../../sandbox/sandbox.ts';
import type { Action, DesktopDriver, Point } from './driver.ts';
import { typeText } from './x11-typing.ts';

const buttons = { left: 1, middle: 2, right: 3, wheelUp: 4, wheelDown: 5 };

const moveTo = ({ x, y }: Point): string => `mousemove ${x} ${y}`;

function scriptOf(action: Exclude<Action, { kind: 'type' }>): string {
  switch (action.kind) {
    case 'move':
      return moveTo(action.at);
    case 'click':
      return `${moveTo(action.at)} click --delay 0 --repeat ${action.times} ${buttons[action.button]}`;
    case 'scroll': {
      const wheel = action.notches > 0 ? buttons.wheelDown : buttons.wheelUp;
      return `${moveTo(action.at)} click --delay 0 --repeat ${Math.abs(action.notches)} ${wheel}`;
    }
    case 'press':
      return `key --clearmodifiers --delay 0 ${action.keys.map((key) => key.keysym).join('+')}`;
  }
}

/** Drives an X display with xdotool, xmodmap and scrot. What they get is numbers and names from our own tables. */
export function x11Driver(display?: string): DesktopDriver {
  async function run(argv: Launch['argv'], input?: string, cwd = '/'): Promise<string> {
    const DISPLAY = display ?? process.env.DISPLAY;
    if (!DISPLAY)
      throw new CountersignError('no-desktop', 'There is no X display: DISPLAY is not set. Tell the user.');
    try {
      return await runScript({ argv, cwd, env: { ...process.env, DISPLAY } }, { input });
    } catch (error) {
      throw new CountersignError(
        'desktop-failed',
        `${argv[0]} failed on the display ${DISPLAY}: ${messageOf(error)}`,
      );
    }
  }

  return {
    async size() {
      // `getdisplaygeometry` tells of the first monitor only, and a screenshot shows them all.
      const root = await run(['xdotool', 'search', '--maxdepth', '0', '--name', '', 'getwindowgeometry']);
      const [, width, height] = /Geometry: (\d+)x(\d+)/.exec(root) ?? [];
      return { width: Number(width), height: Number(height) };
    },
    async capture(format) {
      await using folder = await mkdtempDisposable(join(tmpdir(), 'countersign-screen-'));
      const file = `screen.${format}`;
      await run(['scrot', '--silent', '--quality', '50', file], '', folder.path);
      return await readFile(join(folder.path, file));
    },
    async perform(action, signal) {
      if (action.kind === 'type') await typeText(action.text, run, signal);
      else await run(['xdotool', ...scriptOf(action).split(' ')]);
    },
  };
}
