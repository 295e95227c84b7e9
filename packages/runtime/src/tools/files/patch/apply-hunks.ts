import { splitLines } from '@countersign/diff';
import { CountersignError } from '../../../countersign-error.ts';
import { endingOf, withoutEnding } from '../../../workspace/line-endings.ts';
import { describeNearMatch } from '../near-match.ts';
import { type PatchHunk, quote } from './file-patch.ts';

const listedPlaces = 20;

/** Applies the hunks of one file, or throws an error that names the one that does not fit. */
export function applyHunks(name: string, text: string, hunks: PatchHunk[]): string {
  const file = new OldFile(text);
  let [cursor, drift] = [0, 0];
  const placed = hunks.map((hunk, index) => {
    const label = `Hunk ${index + 1} of ${name}`;
    const old = hunk.lines.filter(({ sign }) => sign !== '+').map((line) => line.text);
    const at = place(file, hunk, old, { cursor, drift, label });
    cursor = at + old.length;
    drift = at - (hunk.start ?? at);
    return { hunk, old, at, label };
  });

  const pieces: string[][] = [];
  let done = 0;
  for (const { hunk, old, at, label } of placed.sort((a, b) => a.at - b.at)) {
    if (at < done) throw misfit(`${label} overlaps another hunk. Join them into one.`);
    pieces.push(file.lines.slice(done, at), newLines(file.lines, hunk, old, at));
    done = at + old.length;
  }
  const lines = [...pieces, file.lines.slice(done)].flat();

  // A last line that had no ending needs one once another follows. The file still ends as it did, unless the
  // patch speaks of that.
  const usual = endingOf(file.lines.at(-2) ?? '') || '\n';
  const result = lines
    .map((line, index) => (line.endsWith('\n') || index === lines.length - 1 ? line : line + usual))
    .join('');
  const open = text !== '' && !text.endsWith('\n');
  return open && !hunks.some(marksEnd) ? withoutEnding(result) : result;
}

function marksEnd(hunk: PatchHunk): boolean {
  return hunk.lines.some(({ text }) => !text.endsWith('\n'));
}

/** Context stays as the file has it. New lines take the endings around them, unless the patch has shown that it knows them. */
function newLines(lines: string[], hunk: PatchHunk, old: string[], at: number): string[] {
  const exact =
    old.some((line) => line.endsWith('\n')) && old.every((line, index) => line === lines[at + index]);
  const result: string[] = [];
  let next = at;
  for (const { sign, text } of hunk.lines) {
    if (sign === ' ') result.push(lines[next] ?? '');
    if (sign !== '+') next++;
    else if (exact || endingOf(text) !== '\n') result.push(text);
    else
      result.push(
        withoutEnding(text) +
          ([next - 1, next, next - 2].map((near) => endingOf(lines[near] ?? '')).find(Boolean) ?? '\n'),
      );
  }
  return result;
}

function place(
  file: OldFile,
  hunk: PatchHunk,
  old: string[],
  { cursor, drift, label }: { cursor: number; drift: number; label: string },
): number {
  const wanted = old.map(withoutEnding);
  const end = file.lines.length - wanted.length;
  let from = cursor;
  for (const anchor of hunk.anchors) {
    const at = file.findAnchor(anchor, from) ?? file.findAnchor(anchor, 0);
    if (at === undefined)
      throw misfit(`${label} comes after the line ${quote(anchor)}, which is not in the file.`);
    from = at;
  }
  const hint = hunk.start === undefined ? undefined : hunk.start + drift;
  if (hunk.atEnd || marksEnd(hunk)) {
    if (file.has(wanted, end)) return end;
    throw misfit(`${label} must match the end of the file, and does not. Read the file again.`);
  }
  if (wanted.length === 0)
    return Math.min(Math.max(hint ?? (hunk.anchors.length > 0 ? from + 1 : end), 0), end);
  if (hint !== undefined && file.has(wanted, hint)) return hint;

  const candidates = file.candidates(wanted);
  const fits = (at: number): boolean => file.has(wanted, at);
  let places: number[];
  if (hint === undefined) {
    const first = (list: number[]): number[] =>
      list
        .values()
        .filter(fits)
        .take(hunk.anchors.length > 0 ? 1 : listedPlaces)
        .toArray();
    places = first(candidates.filter((at) => at >= from));
    if (places.length === 0 && hunk.anchors.length === 0) places = first(candidates);
  } else {
    const distance = (at: number): number => Math.abs(at - hint);
    const nearest = candidates
      .sort((a, b) => distance(a) - distance(b))
      .values()
      .filter(fits)
      .take(2)
      .toArray();
    places = nearest.filter((at) => distance(at) === Math.min(...nearest.map(distance)));
  }

  const [only, ...others] = places;
  if (only === undefined) throw misfit(`${label} does not match the file. ${file.explainMiss(wanted)}`);
  if (others.length === 0) return only;
  throw misfit(
    `${label} matches at lines ${places.map((at) => at + 1).join(', ')}. Give it more context.`,
    'ambiguous-match',
  );
}

function misfit(message: string, code = 'no-match'): CountersignError {
  return new CountersignError(code, `${message} No file was changed.`);
}

class OldFile {
  readonly lines: string[];
  readonly #text: string;
  /** Where each line stands. Only made when a hunk is not where its header says. */
  #places: Map<string, number[]> | undefined;

  constructor(text: string) {
    this.#text = text;
    this.lines = splitLines(text);
  }

  has(wanted: string[], at: number): boolean {
    return (
      at >= 0 &&
      at + wanted.length <= this.lines.length &&
      wanted.every((line, index) => line === withoutEnding(this.lines[at + index] ?? ''))
    );
  }

  /** Where these lines could start, going by the rarest of them. */
  candidates(wanted: string[]): number[] {
    const rarest = wanted
      .map((line, index) => ({ index, places: this.#placesOf(line) }))
      .reduce((a, b) => (b.places.length < a.places.length ? b : a));
    return rarest.places.map((at) => at - rarest.index);
  }

  /** An anchor is a whole line, or failing that the start of one. */
  findAnchor(anchor: string, from: number): number | undefined {
    let partial: number | undefined;
    for (let at = from; at < this.lines.length; at++) {
      const line = this.lines[at]?.trim();
      if (line === anchor) return at;
      if (
        partial === undefined &&
        line?.startsWith(anchor) &&
        !/^\w\w$/.test(line.slice(anchor.length - 1, anchor.length + 1))
      )
        partial = at;
    }
    return partial;
  }

  explainMiss(wanted: string[]): string {
    const absent = wanted.find((line) => this.#placesOf(line).length === 0);
    const cause =
      absent === undefined ? 'Its lines do not stand together there.' : `It has no line ${quote(absent)}.`;
    return (
      (absent === undefined ? undefined : describeNearMatch(this.#text, wanted.join('\n'))) ??
      `${cause} Read the file again.`
    );
  }

  #placesOf(line: string): number[] {
    this.#places ??= Map.groupBy(this.lines.keys(), (at) => withoutEnding(this.lines[at] ?? ''));
    return this.#places.get(line) ?? [];
  }
}
