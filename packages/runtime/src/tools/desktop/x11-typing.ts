import { setTimeout } from 'node:timers/promises';
import { CountersignError } from '../../countersign-error.ts';
import type { Launch } from '../../sandbox/sandbox.ts';

type Run = (argv: Launch['argv'], input?: string) => Promise<string>;

const namedKeys: Record<string, string> = { '\n': 'Return', '\t': 'Tab' };
/** A stop takes effect between bursts. */
const burstLength = 40;
/** A window looks a key up when it gets round to it, so a key keeps its meaning for a while after it is pressed. */
const settleMs = 200;

const isAscii = (character: string): boolean => character < '\x80';
const keysymOf = (character: string): string =>
  `0x${((character.codePointAt(0) as number) + (isAscii(character) ? 0 : 0x1000000)).toString(16)}`;

/** The key codes that no key uses, then those that were lent to a character before. */
async function spareKeycodes(run: Run): Promise<string[]> {
  const table = await run(['xmodmap', '-pke']);
  const codes = (row: RegExp): string[] => Array.from(table.matchAll(row), (match) => match[1] as string);
  // xdotool reads one digit as that digit's key.
  const spare = [
    ...codes(/^keycode +(\d{2,}) =$/gm),
    ...codes(/^keycode +(\d{2,}) = (U[\dA-F]+|0x0?1[\da-f]{6})( \2)+$/gm),
  ];
  if (spare.length > 0) return spare;
  throw new CountersignError(
    'desktop-failed',
    'The keyboard map has no spare key to type these characters with.',
  );
}

/**
 * Types a text key by key, and lends each character beyond ASCII a spare key. `xdotool type` does the like, but
 * takes the key back at once, so a busy window loses characters, and it types É as é.
 */
export async function typeText(text: string, run: Run, signal: AbortSignal): Promise<void> {
  const characters = Array.from(text);
  const spare = characters.every(isAscii) ? [] : await spareKeycodes(run);
  const lent = new Map<string, string>();
  let burst: string[] = [];
  let mappings = '';

  async function flush(): Promise<void> {
    signal.throwIfAborted();
    if (mappings) await run(['xmodmap', '-'], mappings);
    // On standard input, since arguments are there for every user to see.
    if (burst.length > 0) await run(['xdotool', '-'], `key --clearmodifiers --delay 2 ${burst.join(' ')}\n`);
    [burst, mappings] = [[], ''];
  }

  for (const character of characters) {
    if (!isAscii(character) && !lent.has(character)) {
      if (lent.size === spare.length) {
        await flush();
        await setTimeout(settleMs);
        lent.clear();
      }
      const keycode = spare[lent.size] as string;
      lent.set(character, keycode);
      mappings += `keycode ${keycode} = ${keysymOf(character)} ${keysymOf(character)}\n`;
    }
    if (burst.push(lent.get(character) ?? namedKeys[character] ?? keysymOf(character)) === burstLength)
      await flush();
  }
  await flush();
  if (lent.size > 0) await setTimeout(settleMs);
}
