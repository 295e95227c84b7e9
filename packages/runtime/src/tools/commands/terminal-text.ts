import { isUtf8 } from 'node:buffer';
import { StringDecoder } from 'node:string_decoder';

const esc = '\\x1b';
const bell = '\\x07';
const longestEscape = 2100;
const controlSequence = '\\[[0-?]{0,64}[ -/]{0,8}';
const controlString = `[\\]P^_][^${bell}${esc}\\n]{0,2048}`;

const escapes = new RegExp(
  `${esc}(?:${controlSequence}[@-~]|${controlString}(?:${bell}|${esc}\\\\)|[ -/]{0,8}[0-~])?`,
  'g',
);
const unfinishedEscape = new RegExp(`${esc}(?:${controlSequence}|${controlString}${esc}?|[ -/]{0,8})$`);
const toFirstColumn = new RegExp(`${esc}\\[[01]?G`, 'g');

/**
 * Turns a stream of bytes into pieces of well-formed UTF-8 with no ANSI codes. A character or a code may be split
 * between chunks. Output stays bytes until somebody reads it, because a flood of strings makes V8 enlarge its heap.
 */
export class TerminalDecoder {
  readonly #decoder = new StringDecoder('utf8');
  #held = '';
  #maybeInCharacter = false;

  write(bytes: Buffer): Buffer {
    if (!this.#held && !this.#maybeInCharacter && !bytes.includes('\x1b') && isUtf8(bytes)) return bytes;
    this.#maybeInCharacter = (bytes.at(-1) ?? 0) >= 0x80;
    return Buffer.from(this.#withoutCodes(this.#held + this.#decoder.write(bytes)));
  }

  end(): Buffer {
    return Buffer.from(this.#decoder.end());
  }

  #withoutCodes(text: string): string {
    if (!text.includes('\x1b')) return text;
    this.#held = unfinishedEscape.exec(text.slice(-longestEscape))?.[0] ?? '';
    return text
      .slice(0, text.length - this.#held.length)
      .replace(toFirstColumn, '\r')
      .replace(escapes, '');
  }
}

/** What is left of a line once a progress bar or a spinner has drawn over it. */
function lastFrame(line: string): string {
  const frame = line.split('\r').findLast((drawn) => drawn !== '') ?? '';
  if (!frame.includes('\b')) return frame;
  const kept: string[] = [];
  for (const character of frame) {
    if (character === '\b') kept.pop();
    else kept.push(character);
  }
  return kept.join('');
}

/** Keeps the last frame of each line. A return at the very end stays, as the next frame may follow it. */
export function collapseFrames(bytes: Buffer): Buffer {
  if (!bytes.includes('\r') && !bytes.includes('\b')) return bytes;
  const text = bytes.toString();
  return Buffer.from(text.split('\n').map(lastFrame).join('\n') + (text.endsWith('\r') ? '\r' : ''));
}
