import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export interface Texts {
  before: string;
  after: string;
}

const require = createRequire(import.meta.url);
const linesOf = (name: string, path: string): string[] =>
  readFileSync(join(dirname(require.resolve(`${name}/package.json`)), path), 'utf8').split('\n');

/** Real JavaScript by two sets of authors, so that a rewrite shares only what any two files share. */
const react = linesOf('react-dom', 'cjs/react-dom-client.development.js');
const vite = linesOf('vite', 'dist/node/chunks/node.js').filter((line) => line.length < 500);
const source = [...react, ...vite];

/** Each round reads another slice, so that nothing is answered from a cache. */
const slice = (lines: string[], length: number, round: number): string[] =>
  lines.slice(round * 701).slice(0, length);

const texts = (before: string[], after: string[], separator = '\n'): Texts => ({
  before: `${before.join(separator)}\n`,
  after: `${after.join(separator)}\n`,
});

/** Evenly spread edits, which in turn change a word, add a line and remove one. */
function edited(lines: string[], count: number): string[] {
  const gap = Math.floor(lines.length / count);
  return lines.flatMap((line, at) => {
    if (at % gap !== Math.floor(gap / 2)) return line;
    const changed = line.replace(/\w+|$/, 'renamed');
    return [[changed], [line, `log("step", ${at});`], []][Math.floor(at / gap) % 3];
  });
}

const withEdits = (length: number, count: number) => (round: number) => {
  const lines = slice(source, length, round);
  return texts(lines, edited(lines, count));
};

export const inputs: Record<string, (round: number) => Texts> = {
  '200 lines, 3 edits': withEdits(200, 3),
  '5,000 lines, 50 edits': withEdits(5000, 50),
  '50,000 lines, 500 edits': withEdits(50_000, 500),
  '5,000 lines rewritten': (round) => texts(slice(react, 5000, round), slice(vite, 5000, round)),
  '5,000 lines shuffled'(round) {
    const lines = slice(source, 5000, round);
    return texts(
      lines,
      lines.map((_, at) => lines[(at * 1877) % lines.length]),
    );
  },
  'one line of 1 MB'(round) {
    const lines = slice(source, 34_000, round).map((line) => line.trim());
    return texts(lines, edited(lines, 3), ' ');
  },
};
