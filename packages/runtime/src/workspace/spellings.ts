import iconv from 'iconv-lite';
import { CountersignError } from '../countersign-error.ts';

/** One character of a text, with the bytes that stand for it in a file. */
export interface Spelling {
  index: number;
  character: string;
  bytes: Buffer;
}

/** A text and its file, in an encoding in which ASCII stands for itself. */
interface Saved {
  text: string;
  encoding: string;
  bytes: Buffer;
}

const lengths = [4, 3, 2, 1];

function ambiguous(character: string): CountersignError {
  return new CountersignError(
    'unencodable',
    `The file has different bytes that all read as ${JSON.stringify(character)}, and it is not clear which of them this change keeps. Change one place at a time with edit_file.`,
  );
}

/** Every place of each character that the file spells, at least once, otherwise than an encoder would. */
function oddSpellings({ text, encoding, bytes }: Saved): Spelling[] {
  const usual = new Map<string, Buffer>();
  const odd = new Map<number, Buffer>();
  const oddCharacters = new Set<string>();
  // How far the offset in the bytes is ahead of that in the text, which has no byte order mark.
  let ahead = bytes.toString('hex', 0, 3) === 'efbbbf' && encoding === 'utf-8' ? 3 : 0;
  for (const { 0: character, index } of text.matchAll(/\P{ASCII}/gu)) {
    const at = index + ahead;
    let spelt = usual.getOrInsertComputed(character, () => iconv.encode(character, encoding));
    if (bytes.compare(spelt, 0, spelt.length, at, Math.min(at + spelt.length, bytes.length)) !== 0) {
      const found = lengths
        .map((length) => bytes.subarray(at, at + length))
        .find((part) => iconv.decode(part, encoding) === character);
      if (!found) throw ambiguous(character);
      spelt = found;
      odd.set(index, found);
      oddCharacters.add(character);
    }
    ahead += spelt.length - character.length;
  }
  return placesOf(oddCharacters, text).map(({ character, index }) => ({
    character,
    index,
    bytes: odd.get(index) ?? iconv.encode(character, encoding),
  }));
}

function placesOf(characters: Set<string>, text: string): Omit<Spelling, 'bytes'>[] {
  const pattern = new RegExp(`[${[...characters].join('')}]`, 'gu');
  return Array.from(text.matchAll(pattern), ({ 0: character, index }) => ({ character, index }));
}

/**
 * A stray byte reads as U+FFFD, and Shift_JIS has two codes for some characters, so a text does not always tell its
 * bytes. This gives the places in a changed text that must keep the bytes which they had, in order.
 */
export function keptSpellings(before: Saved, after: string): Spelling[] {
  const old = oddSpellings(before);
  const { text } = before;
  const most = Math.min(text.length, after.length);
  let head = 0;
  while (head < most && text[head] === after[head]) head++;
  let tail = 0;
  while (tail < most - head && text.at(-1 - tail) === after.at(-1 - tail)) tail++;

  // Before and after the change the same characters stand in the same order. Within it, their number must tell.
  const kindIn =
    ({ length }: string) =>
    ({ index, character }: Omit<Spelling, 'bytes'>): string =>
      `${index + character.length <= head ? 'head' : index >= length - tail ? 'tail' : 'changed'} ${character}`;
  const sources = Map.groupBy(old, kindIn(text));
  const places = placesOf(new Set(old.map(({ character }) => character)), after);
  return [...Map.groupBy(places, kindIn(after))]
    .flatMap(([kind, group]) => {
      const from = sources.get(kind) ?? [];
      const [first] = from;
      if (!first) return [];
      const isClear = from.length === group.length || from.every(({ bytes }) => bytes.equals(first.bytes));
      if (!isClear) throw ambiguous(first.character);
      return group.map((place, at) => ({ ...place, bytes: (from[at] ?? first).bytes }));
    })
    .sort((a, b) => a.index - b.index);
}
