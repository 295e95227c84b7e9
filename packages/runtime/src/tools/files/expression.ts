/** An escape, a class, `.*` or `.+`, or an accented letter that more plain text or nothing follows. */
const token = /\\.|\[(?:\\.|[^\\\]])*\]?|\.[*+]|([À-ÿ])(?=[\w ,:;'"À-ÿ-]|\\\W|$)/g;

/**
 * The expression for ripgrep, which compares bytes: an accented letter also matches as Latin-1 saves it, and
 * `.*` does not stop at one.
 */
export function expressionOf(search: { pattern: string; literal?: boolean; ignore_case?: boolean }): string {
  const pattern = search.literal ? search.pattern.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&') : search.pattern;
  return pattern.replace(token, (whole, letter: string | undefined, at: number) => {
    if (whole.startsWith('.')) return `(?-u:.)${whole.slice(1)}`;
    if (!letter) return whole;
    const forms = search.ignore_case ? [letter.toLowerCase(), letter.toUpperCase()] : [letter];
    const bytes = forms
      .filter((form) => /^[À-ÿ]$/.test(form))
      .map((form) => `\\x${form.charCodeAt(0).toString(16)}`);
    // The same byte also starts a UTF-8 character, and only the next byte tells the two apart.
    const next = at === pattern.length - 1 ? '(?:[^\\x80-\\xbf]|$)' : '';
    return `(?:${letter}|(?-u:[${bytes.join('')}]${next}))`;
  });
}
