import { parse } from 'unbash';

export interface CommandPattern {
  words: string[];
  /** Any further arguments match too. */
  open: boolean;
}

function splitWords(command: string): string[] {
  const script = parse(command);
  const node = script.commands[0]?.command;
  const [error] = script.errors ?? [];
  if (error) throw new Error(error.message);
  if (script.commands.length !== 1 || node?.type !== 'Command' || node.redirects.length > 0) {
    throw new Error('it must be one command, with no operator or redirection. Write a rule for each command');
  }
  const words = [...node.prefix, ...(node.name ? [node.name] : []), ...node.args];
  return words.flatMap((word, at) => {
    if (word.type === 'Assignment') {
      return word.value.type === 'Word' ? `${word.name}=${word.value.value}` : word.text;
    }
    if (word.type !== 'Word') return [];
    const isWildcard = word.text === '*' && at === words.length - 1;
    // Taken literally, `git push*` would never match, and a deny rule would fail in silence.
    if (!isWildcard && /^[^/]*\*$/.test(word.value)) {
      throw new Error('* is a wildcard only as a last word of its own, as in "npm test *"');
    }
    return word.value;
  });
}

/** Throws an error that says what is wrong with a bad pattern. */
export function parseCommandPattern(command: string | readonly string[]): CommandPattern {
  const words = typeof command === 'string' ? splitWords(command) : [...command];
  if (words[0] === '') throw new Error('it names no program');
  const open = words.at(-1) === '*';
  return { words: open ? words.slice(0, -1) : words, open };
}

/** A rule's `command`: text where that is unambiguous, else an array of words. */
export function formatCommandPattern({ words, open }: CommandPattern): string | string[] {
  const all = open ? [...words, '*'] : words;
  const isPlain = words.every((word) => /^[\w@%+:,./=-]+$/.test(word));
  return isPlain && parse(all.join(' ')).commands[0]?.command.type === 'Command' ? all.join(' ') : all;
}
