import { tmpdir } from 'node:os';
import { win32 } from 'node:path';
import { CountersignError, messageOf } from '../../countersign-error.ts';
import { runScript } from '../../sandbox/run-script.ts';
import type { Launch } from '../../sandbox/sandbox.ts';
import type { Action, DesktopDriver } from './driver.ts';
import { parseCombo } from './keys.ts';
import { windowsScript } from './windows-script.ts';

/** One INPUT structure of SendInput. */
type Input = [type: 0 | 1, flags: number, virtualKey: number, data: number];

const buttonFlags = { left: [0x2, 0x4], right: [0x8, 0x10], middle: [0x20, 0x40] };
const wheel = { flag: 0x800, notch: 120 };
const keyFlags = { extended: 0x1, up: 0x2, unicode: 0x4 };
/** Most windows ignore these as characters. */
const namedKeys: Record<string, string> = { '\n': 'enter', '\t': 'tab' };

function downThenUp(down: Input[]): Input[] {
  return [
    ...down,
    ...down.toReversed().map(([type, flags, key, data]): Input => [type, flags | keyFlags.up, key, data]),
  ];
}

function inputsOf(action: Action): Input[] {
  switch (action.kind) {
    case 'move':
      return [];
    case 'click': {
      const click = buttonFlags[action.button].map((flag): Input => [0, flag, 0, 0]);
      return Array.from({ length: action.times }).flatMap(() => click);
    }
    case 'scroll':
      return [[0, wheel.flag, 0, -action.notches * wheel.notch]];
    case 'press':
      return downThenUp(
        action.keys.map((key) => [1, key.extended ? keyFlags.extended : 0, key.virtualKey, 0]),
      );
    case 'type':
      return action.text.split('').flatMap((unit) => {
        const named = namedKeys[unit];
        if (named) return inputsOf({ kind: 'press', keys: parseCombo(named) });
        return downThenUp([[1, keyFlags.unicode, 0, unit.charCodeAt(0)]]);
      });
  }
}

/** By its whole path, since Windows looks for a bare name in the current folder first. */
const systemPowerShell = (): string =>
  win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32/WindowsPowerShell/v1.0/powershell.exe');

/** Drives the Windows desktop through PowerShell and user32. An action is one SendInput, so it is whole or not at all. */
export function windowsDriver(powerShell = systemPowerShell()): DesktopDriver {
  const encoded = Buffer.from(windowsScript, 'utf16le').toString('base64');
  const argv: Launch['argv'] = [powerShell, '-NoProfile', '-NonInteractive', '-EncodedCommand', encoded];

  async function send(request: object, signal?: AbortSignal): Promise<string> {
    try {
      return await runScript(
        { argv, cwd: tmpdir(), env: process.env },
        { input: JSON.stringify(request), signal },
      );
    } catch (error) {
      throw new CountersignError('desktop-failed', `PowerShell failed: ${messageOf(error)}`);
    }
  }

  return {
    async size() {
      const [width, height] = (await send({ kind: 'size' })).split(' ');
      return { width: Number(width), height: Number(height) };
    },
    capture: async (format) => Buffer.from(await send({ kind: 'capture', format }), 'base64'),
    async perform(action, signal) {
      const at = 'at' in action ? action.at : undefined;
      await send({ kind: 'input', at, inputs: inputsOf(action).flat() }, signal);
    },
  };
}
