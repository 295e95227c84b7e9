import { type Argument, literal } from './argument.ts';
import { type Behaviour, type FileUse, listOf, uses } from './behaviour.ts';

/**
 * What follows a flag: nothing, a value (`=`), a value only if it is attached (`?`), two values (`==`),
 * a file that is read (`<`) or one that is written (`>`).
 */
type Takes = '' | '=' | '?' | '==' | '<' | '>';
type FlagTable = ReadonlyMap<string, Takes>;

export interface Flags {
  operands: Argument[];
  /** How many operands came before `--`, if there was one. */
  separatorAt?: number;
  given: { name: string; value?: Argument }[];
  /** Every flag is in the table. */
  allKnown: boolean;
  /** An argument that is not known could turn out to be any flag. */
  unsure: boolean;
  files: FileUse[];
  has(names: string): boolean;
  values(names: string): Argument[];
}

/** `-abc -n= --count` lists the flags -a, -b, -c, -n with a value, and --count. `-#` stands for `-5` and the like. */
export function flagTable(notation: string): FlagTable {
  const table = new Map<string, Takes>();
  for (const entry of listOf(notation)) {
    const [, name = '', takes] = /^(.*?)(==|[=?<>]?)$/.exec(entry) ?? [];
    const names = name.startsWith('--') ? [name] : [...name.slice(1)].map((letter) => `-${letter}`);
    for (const each of names) table.set(each, takes as Takes);
  }
  return table;
}

/** A reader of one program's flags. With `inOrder`, the first operand ends the flags, as for a wrapper. */
export function flagReader(notation: string, { inOrder = false } = {}): (args: readonly Argument[]) => Flags {
  let table: FlagTable | undefined;
  return (args) => {
    table ??= flagTable(notation);
    return readFlags(args, table, inOrder);
  };
}

function readFlags(args: readonly Argument[], table: FlagTable, inOrder: boolean): Flags {
  const named = (names: string): Flags['given'] => {
    const wanted = listOf(names);
    return flags.given.filter(({ name }) => wanted.includes(name));
  };
  const flags: Flags = {
    operands: [],
    given: [],
    allKnown: true,
    unsure: false,
    files: [],
    has: (names) => named(names).length > 0,
    values: (names) => named(names).flatMap(({ value }) => value ?? []),
  };
  let at = 0;

  function take(name: string, attached: Argument | undefined): void {
    const takes = table.get(name);
    if (takes === undefined) flags.allKnown = false;
    const value = attached ?? (takes && takes !== '?' ? args[at++] : undefined);
    const second = takes === '==' ? args[at++] : undefined;
    if (value?.splits || second?.splits) flags.unsure = true;
    flags.given.push({ name, value });
    if (second) flags.given.push({ name, value: second });
    if (!value) return;
    if (takes === '<' || takes === '>')
      flags.files.push({ file: value, access: takes === '<' ? 'read' : 'write' });
    if (takes === undefined) flags.files.push({ file: value, access: 'mention' });
  }

  function readLong(arg: Argument): void {
    const end = arg.start.indexOf('=');
    if (end === -1 && !arg.known) flags.unsure = true;
    const written = end === -1 ? arg.start : arg.start.slice(0, end);
    if (!table.has(written)) flags.allKnown = false;
    // An abbreviation is never read-only, yet what the whole flag reads or writes still counts.
    const name = table.has(written) ? written : [...table.keys()].find((whole) => whole.startsWith(written));
    take(name ?? written, end === -1 ? undefined : rest(arg, end + 1));
  }

  function readShort(arg: Argument): void {
    for (let letter = 1; letter < arg.start.length; letter++) {
      const written = `-${arg.start[letter]}`;
      const [count] = (table.has('-#') && /^\d+/.exec(arg.start.slice(letter))) || [];
      if (count) {
        take('-#', literal(count));
        letter += count.length - 1;
        continue;
      }
      const isLast = arg.known && letter === arg.start.length - 1;
      if (table.get(written)) {
        // An attached value that is not known may be empty, and the flag would then take the next argument.
        if (!arg.known && letter === arg.start.length - 1) flags.unsure = true;
        take(written, isLast ? undefined : rest(arg, letter + 1));
        return;
      }
      take(written, undefined);
    }
    if (!arg.known) flags.unsure = true;
  }

  for (let arg = args[at++]; arg; arg = args[at++]) {
    const ended = flags.separatorAt !== undefined || (inOrder && flags.operands.length > 0);
    if (ended || !arg.start.startsWith('-') || (arg.known && arg.text === '-')) {
      if (!ended && !arg.known && arg.start === '') flags.unsure = true;
      flags.operands.push(arg);
    } else if (arg.known && arg.text === '--') flags.separatorAt = flags.operands.length;
    else if (arg.start.startsWith('--')) readLong(arg);
    else readShort(arg);
  }
  return flags;
}

function rest(arg: Argument, from: number): Argument {
  return arg.known
    ? literal(arg.text.slice(from))
    : { ...arg, start: arg.start.slice(from), outline: arg.outline?.slice(from) };
}

/** The behaviour of a program that uses these files and is read-only if it writes none and its flags are known. */
export function usingFiles(flags: Flags, operands: FileUse[]): Behaviour {
  // After a flag that is not known, what was taken for a pattern may be a file.
  const files = [...flags.files, ...operands, ...uses(flags.allKnown ? [] : flags.operands, 'mention')];
  return {
    files,
    readOnly: flags.allKnown && !flags.unsure && files.every(({ access }) => access !== 'write'),
    unknown: flags.unsure ? 'file' : undefined,
    stem: 1,
  };
}
