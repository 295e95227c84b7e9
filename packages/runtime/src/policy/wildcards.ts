let groups = 0;

/**
 * The source of an expression that matches these runs in order, with any number of `step` between them. Each
 * run in the middle is taken at its first place and never moved, which loses no match. Trying every place, as
 * `.*a.*a.*b` does, can take minutes on one long name.
 */
export function joinRuns(runs: readonly string[], step: string): string {
  const sources = runs.map((run, at) => {
    if (at === 0) return run;
    if (at === runs.length - 1) return `${step}*${run}`;
    const name = `run${groups++}`;
    return `(?=(?<${name}>${step}*?${run}))\\k<${name}>`;
  });
  return sources.join('');
}

/** The runs of items between the wildcards, each joined into one text. */
export function runsOf(
  items: readonly string[],
  isWildcard: (item: string) => boolean,
  sourceOf: (item: string) => string,
): string[] {
  const runs = [''];
  for (const item of items) runs.push(isWildcard(item) ? '' : runs.pop() + sourceOf(item));
  return runs;
}

const classes: Record<string, string> = {
  alnum: 'a-zA-Z\\d',
  alpha: 'a-zA-Z',
  digit: '\\d',
  lower: 'a-z',
  space: '\\s',
  upper: 'A-Z',
  xdigit: '\\da-fA-F',
};

function bracketSource(bracket: string): string {
  const [, not, members = ''] = /^\[([!^]?)(.*)\]$/s.exec(bracket) ?? [];
  const source = members.replace(/\[:(\w+):\]|\\?(.)/gs, (text, name?: string, character = '') => {
    if (name === undefined) return text === '-' ? text : RegExp.escape(character);
    if (!Object.hasOwn(classes, name)) throw new Error(`${text} is no class of characters`);
    return classes[name] ?? '';
  });
  return `(?!/)[${not && '^'}${source}]`;
}

const piece = /\\.|\*+|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|./gsu;

/** The source of an expression for a glob on one name. Brackets also match their own text, as in `[id].tsx`. */
export function nameSource(glob: string): string {
  const runs = runsOf(
    glob.match(piece) ?? [],
    (text) => text.startsWith('*'),
    (text) => {
      if (text === '?') return '[^/]';
      const plain = RegExp.escape(text.replace(/\\(.)/gs, '$1'));
      return /^\[./s.test(text) ? `(?:${plain}|${bracketSource(text)})` : plain;
    },
  );
  return joinRuns(runs, '[^/]');
}
