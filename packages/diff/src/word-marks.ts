import { type Edit, findEdits, sizeOf, trim } from './edits.ts';
import { cutBefore } from './line.ts';

/** Start and end offsets in turn, on each side. A mark is empty where the other side only inserts. */
export interface WordMarks {
  before: number[];
  after: number[];
}

const words = /[\p{L}\p{N}\p{M}_$]+|\s+|./gu;
const statements = /[^;{},.]*[;{},.]|[^;{},.]+/g;
const blocks = /[^}]*\}|[^}]+/g;
/** A region over so many characters is first narrowed by these, which are fewer than words and more often unique. */
const coarsePasses = [
  [100_000, blocks],
  [4000, statements],
] as const;
/** Each token costs some hundred bytes while it is compared, so a side of more than this is marked whole. */
const mostTokens = 1_000_000;
/** Changed statements are compared word by word up to this many characters, and marked whole beyond. */
const refinedCharacters = 50_000;
/** A file may have thousands of long lines, so each gets only the effort that its length pays for. */
const stepsPerToken = 8;
/** Lines that share less than this are different lines, and marking nearly all of them helps nobody. */
const leastShared = 0.4;

/** What changed between two versions of a line, or undefined when they have too little in common. */
export function markWords(before: string, after: string): WordMarks | undefined {
  let regions = [{ oldFrom: 0, oldTo: before.length, newFrom: 0, newTo: after.length }];
  for (const [size, token] of coarsePasses) {
    regions = regions.flatMap((region) =>
      sizeOf(region) > size ? refine(before, after, region, token) : region,
    );
  }
  const edits: Edit[] = [];
  let budget = refinedCharacters;
  for (const region of regions) {
    budget -= sizeOf(region);
    for (const edit of budget > 0 ? refine(before, after, region, words) : [region]) {
      const last = edits.at(-1);
      // One mark across a space reads better than a mark for each word.
      if (last && before.slice(last.oldTo, edit.oldFrom) === ' ') {
        Object.assign(last, { oldTo: edit.oldTo, newTo: edit.newTo });
      } else edits.push(edit);
    }
  }
  const shared = edits.reduce((left, edit) => left - (edit.oldTo - edit.oldFrom), before.length);
  const indent = Math.min(indentOf(before), indentOf(after));
  if (shared - indent < leastShared * Math.min(before.trim().length, after.trim().length)) return undefined;
  return {
    before: edits.flatMap((edit) => [edit.oldFrom, edit.oldTo]),
    after: edits.flatMap((edit) => [edit.newFrom, edit.newTo]),
  };
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** The edits inside a region, found token by token and given in characters. */
function refine(before: string, after: string, whole: Edit, token: RegExp): Edit[] {
  const region = sizeOf(whole) > 4 * mostTokens ? withoutSharedEnds(before, after, whole) : whole;
  const oldTokens = tokensOf(before.slice(region.oldFrom, region.oldTo), token);
  const newTokens = oldTokens && tokensOf(after.slice(region.newFrom, region.newTo), token);
  if (!newTokens) return [region];
  const oldOffset = offsets(oldTokens, region.oldFrom);
  const newOffset = offsets(newTokens, region.newFrom);
  return findEdits(oldTokens, newTokens, stepsPerToken * (oldTokens.length + newTokens.length)).map(
    (edit) => ({
      oldFrom: oldOffset(edit.oldFrom),
      oldTo: oldOffset(edit.oldTo),
      newFrom: newOffset(edit.newFrom),
      newTo: newOffset(edit.newTo),
    }),
  );
}

function tokensOf(text: string, token: RegExp): string[] | undefined {
  const tooMany = text.length > 2 * mostTokens && !text.matchAll(token).drop(mostTokens).next().done;
  return tooMany ? undefined : (text.match(token) ?? []);
}

function withoutSharedEnds(before: string, after: string, region: Edit): Edit {
  const { oldFrom, oldTo, newFrom, newTo } = trim(before, after, region);
  // Two characters may share one half of their surrogate pairs.
  const [head, tail] = [oldFrom, oldTo].map((at) => at - cutBefore(before, at)) as [number, number];
  return { oldFrom: oldFrom - head, oldTo: oldTo + tail, newFrom: newFrom - head, newTo: newTo + tail };
}

/** Turns rising token positions into character offsets. */
function offsets(tokens: string[], start: number): (position: number) => number {
  let passed = 0;
  let offset = start;
  return (position) => {
    for (; passed < position; passed++) offset += (tokens[passed] as string).length;
    return offset;
  };
}
