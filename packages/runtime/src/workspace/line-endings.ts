import { splitLines } from '@countersign/diff';

/** Whether lines end in a lone CR, as classic Mac OS saved them. */
export function endsLinesInCr(text: string): boolean {
  return !text.includes('\n') && text.includes('\r');
}

export function endingOf(line: string): string {
  if (!line.endsWith('\n')) return '';
  return line.endsWith('\r\n') ? '\r\n' : '\n';
}

export function withoutEnding(line: string): string {
  return line.slice(0, line.length - endingOf(line).length);
}

export function toLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** The ending of the line at an offset, or of the one before it when that line has none. */
export function endingAt(text: string, offset: number): string {
  const next = text.indexOf('\n', offset);
  return text[(next < 0 ? text.lastIndexOf('\n') : next) - 1] === '\r' ? '\r\n' : '\n';
}

/**
 * Gives the LFs of a replacement the endings of the text that it replaces. Where those are mixed, a line that
 * stays keeps its own. `usual` serves when the original has no ending at all.
 */
export function withEndingsOf(original: string, replacement: string, usual = '\n'): string {
  const bareLf = /(?<!\r)\n/g;
  if (!original.includes('\n')) return usual === '\n' ? replacement : replacement.replace(bareLf, usual);
  if (!original.includes('\r\n')) return replacement;
  if (original.search(bareLf) < 0) return replacement.replace(bareLf, '\r\n');

  const [old, lines] = [splitLines(original), splitLines(replacement)];
  const same = (a = '', b = ''): boolean => toLf(a) === toLf(b);
  const most = Math.min(old.length, lines.length);
  let head = 0;
  while (head < most && same(old[head], lines[head])) head++;
  let tail = 0;
  while (tail < most - head && same(old.at(-1 - tail), lines.at(-1 - tail))) tail++;
  const between = Map.groupBy(old.slice(head, old.length - tail).reverse(), toLf);
  const middle = lines.slice(head, lines.length - tail).map((line, index) => {
    const neighbour = old[Math.min(head + index, old.length - 1)] ?? '';
    return between.get(line)?.pop() ?? line.replace(bareLf, endingOf(neighbour) || usual);
  });
  return [...old.slice(0, head), ...middle, ...old.slice(old.length - tail)].join('');
}
