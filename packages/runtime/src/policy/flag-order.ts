type Words = readonly (string | null)[];

/**
 * Commands that take their flags in any order and at any place, with the flags that mean the same. A deny or ask rule
 * on `rm -rf *` is meant for `rm x -fr` too. An interpreter is not here: what follows its script is the script's.
 */
const sameFlags: Record<string, string[]> = {
  rm: ['-r -R --recursive', '-f --force'],
  cp: ['-r -R --recursive', '-f --force'],
  mv: ['-f --force'],
  chmod: ['-R --recursive'],
  chown: ['-R --recursive'],
  sed: ['-i --in-place'],
  find: [],
  rsync: [],
  'git add': ['-A --all', '-f --force'],
  'git branch': ['-d --delete', '-f --force'],
  'git checkout': ['-f --force'],
  'git clean': ['-f --force'],
  'git commit': ['-n --no-verify', '-a --all'],
  'git merge': [],
  'git push': ['-f --force', '-d --delete'],
  'git rebase': ['-i --interactive'],
  'git reset': [],
  'git tag': ['-d --delete', '-f --force'],
  'npm install': ['-g --global', '-f --force'],
  'npm uninstall': ['-g --global'],
};

/** Their flags are whole words after one dash, as in `-delete`. */
const longAfterOneDash = new Set(['find']);

const firstNames = new Map(
  Object.entries(sameFlags).map(([head, groups]) => [
    head,
    new Map(
      groups.map((group) => group.split(' ')).flatMap((names) => names.map((name) => [name, names[0]])),
    ),
  ]),
);

/** A command with its flags set apart, each under one name. */
export interface Sorted {
  head: string;
  flags: Set<string>;
  operands: Words;
}

/** Undefined for a command that is not in the table. */
export function sortFlags(words: Words): Sorted | undefined {
  const length = firstNames.has(words[0] ?? '') ? 1 : 2;
  const head = words.slice(0, length).join(' ');
  const names = firstNames.get(head);
  if (!names) return undefined;
  const flags = new Set<string>();
  const operands: (string | null)[] = [];
  let ended = false;
  for (const word of words.slice(length)) {
    if (word === '--' && !ended) ended = true;
    else if (ended || word === null || !/^-\S+$/.test(word)) operands.push(word);
    else {
      const letters = longAfterOneDash.has(head) ? undefined : /^-([a-zA-Z]+)/.exec(word)?.[1];
      const each = letters ? Array.from(letters, (letter) => `-${letter}`) : [word, word.replace(/=.*/, '')];
      for (const flag of each) flags.add(names.get(flag) ?? flag);
    }
  }
  return { head, flags, operands };
}

/** Whether a command has all the flags of a rule, and its operands. With `open`, more operands may follow. */
export function fitsInAnyOrder(rule: Sorted, open: boolean, command: Sorted): boolean {
  return (
    rule.flags.isSubsetOf(command.flags) &&
    (open || rule.operands.length === command.operands.length) &&
    rule.operands.every((operand, at) => operand === command.operands[at])
  );
}
