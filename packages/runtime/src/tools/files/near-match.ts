import { headBytes } from '../truncate.ts';

const space = /\s/;
/** Finding a near match is a courtesy, and not worth holding up other calls for. */
const longestSearched = 4_000_000;
const shownBytes = 2000;

/** The line numbers of offsets that are in rising order. */
export function lineNumbers(text: string, offsets: number[]): number[] {
  let line = 1;
  let next = text.indexOf('\n');
  return offsets.map((offset) => {
    for (; next >= 0 && next < offset; next = text.indexOf('\n', next + 1)) line++;
    return line;
  });
}

/** Points at a place that only looks like the wanted text, with its lines as they really are. */
export function describeNearMatch(text: string, wanted: string): string | undefined {
  return text.length > longestSearched
    ? undefined
    : (inOtherSpace(text, wanted) ?? inLookalikes(text, wanted));
}

/** Without the differences that a model does not see or does not copy: how accents are composed, and typography. */
const plain = (text: string): string =>
  text
    .normalize('NFD')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\u2010-\u2015]/g, '-')
    .replace(/\p{DI}/gu, '');

function inLookalikes(text: string, wanted: string): string | undefined {
  const [plainText, plainWanted] = [plain(text), plain(wanted)];
  const at = plainWanted ? plainText.indexOf(plainWanted) : -1;
  if (at < 0) return undefined;
  const [first = 1, last = 1] = lineNumbers(plainText, [at, at + plainWanted.length - 1]);
  const lines = text.split('\n', last).slice(first - 1);
  const shown = JSON.stringify(headBytes(lines.join('\n'), shownBytes)).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `A near match at line ${first} differs only in characters that look alike: ${shown}. Copy it exactly.`;
}

function inOtherSpace(text: string, wanted: string): string | undefined {
  const bare = wanted.replace(/\s+/g, '');
  const at = bare ? text.replace(/\s+/g, '').indexOf(bare) : -1;
  if (at < 0) return undefined;
  let [start, end] = [0, 0];
  for (let seen = 0; seen < at + bare.length; end++) {
    const code = text.charCodeAt(end);
    if ((code <= 32 || code > 126) && space.test(text.charAt(end))) continue;
    if (seen++ === at) start = end;
  }
  const lineStart = Math.max(text.lastIndexOf('\n', start) + 1, start - 200);
  const shown = JSON.stringify(headBytes(text.slice(lineStart, end), shownBytes));
  return `A near match at line ${lineNumbers(text, [start])[0]} differs only in white space: ${shown}. Copy it exactly.`;
}
