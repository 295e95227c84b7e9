interface Search {
  pattern: string;
  literal?: boolean;
}

/** An escape, a class, `.*`, `.+` or a letter beyond ASCII. */
const token = /\\.|\[(?:\\.|[^\\\]])*\]?|\.[*+]|\P{ASCII}/gu;

/**
 * The expression for ripgrep, in which `.*` does not stop at a byte that is not UTF-8, and an accented letter also
 * matches as a letter and its accent, which is how text from macOS file names is spelt.
 */
export function expressionOf({ pattern, literal }: Search): string {
  const source = literal ? pattern.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&') : pattern;
  return source.replace(token, (whole) => {
    if (whole.startsWith('.')) return `(?-u:.)${whole.slice(1)}`;
    const apart = /^[[\\]/.test(whole) ? whole : whole.normalize('NFD');
    return apart === whole ? whole : `(?:${whole}|${apart})`;
  });
}

/** Whether a search names characters whose bytes depend on the encoding. */
export function goesBeyondAscii({ pattern, literal }: Search): boolean {
  return /\P{ASCII}/u.test(pattern) || (!literal && /\\[pPuUx]/.test(pattern));
}
