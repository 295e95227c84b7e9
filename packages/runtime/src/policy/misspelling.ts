/** `readFile`, `read-file` and `read_file` are one name to whoever writes it from memory. */
const wordsOf = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|[-./ ]/g, '_').toLowerCase();

/**
 * Whether one letter is missing, added, wrong or swapped with the next. Names that differ in a digit or in the first
 * letter of a word, as `get_issue` and `set_issue` do, are meant to differ.
 */
function isOneSlip(written: string, name: string): boolean {
  let at = 0;
  while (at < written.length && written[at] === name[at]) at++;
  const [a, b] = [written.slice(at), name.slice(at)];
  if (/^\d/.test(a) || /^\d/.test(b)) return false;
  const isWrong = a.slice(1) === b.slice(1) && /[a-z]/.test(name[at - 1] ?? '');
  const isSwapped = a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2);
  return a === b || a.slice(1) === b || a === b.slice(1) || isWrong || isSwapped;
}

/** What a pattern such as `mcp:tracker:*` spells out of a name. */
function partOf(name: string, pattern: string): string {
  if (!pattern.endsWith(':*')) return name;
  return `${name.split(':', pattern.split(':').length - 1).join(':')}:*`;
}

/** Whether a rule's `tool` is this name, or a pattern such as `mcp:tracker:*` that it falls under. */
export const spellsOut = (written: string, tool: string): boolean => partOf(tool, written) === written;

/** Whether a rule's `tool` or `effect` misses this name by one slip. Other patterns than `family:*` are taken as meant. */
export function isSlipFor(written: string, tool: string): boolean {
  if (spellsOut(written, tool) || written.replace(/:\*$/, '').includes('*')) return false;
  return isOneSlip(wordsOf(written), wordsOf(partOf(tool, written)));
}
