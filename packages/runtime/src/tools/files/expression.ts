interface Search {
  pattern: string;
  literal?: boolean;
}

/** An escape, a class, `.*` or `.+`. */
const token = /\\.|\[(?:\\.|[^\\\]])*\]?|\.[*+]/g;

/** The expression for ripgrep, in which `.*` does not stop at a byte that is not UTF-8. */
export function expressionOf({ pattern, literal }: Search): string {
  if (literal) return pattern.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');
  return pattern.replace(token, (whole) => (whole.startsWith('.') ? `(?-u:.)${whole.slice(1)}` : whole));
}

/** Whether a search names characters whose bytes depend on the encoding. */
export function goesBeyondAscii({ pattern, literal }: Search): boolean {
  return /\P{ASCII}/u.test(pattern) || (!literal && /\\[pPuUx]/.test(pattern));
}
