import { homedir } from 'node:os';
import { expand } from 'brace-expansion';
import type { Assignment, Word, WordPart } from 'unbash';
import type { Found } from './behaviour.ts';

/** One argument of a command, as far as it can be known before the command runs. */
export interface Argument {
  /** Its value, or its source text if it is not known. */
  text: string;
  known: boolean;
  /** The start of its value that is known. */
  start: string;
  /** Its value, with a variable in place of each piece that is not known. */
  outline?: string;
  /** It is not known and not quoted, so it may become any number of arguments. */
  splits?: boolean;
  /** The pattern that the shell will expand, with `\` before each character that is not special. */
  glob?: string;
  /** The folder in which a glob found it. */
  foundIn?: string;
  /** The shell takes it as `NAME=value`. */
  assigns?: boolean;
  /** It is not known, but it is among the files that this search finds. */
  among?: Found;
}

const maxAlternatives = 1024;

export const literal = (text: string): Argument => ({ text, known: true, start: text });

/** Arguments that a program supplies when it runs, as `xargs` does. */
export const supplied = (text: string): Argument => ({ text, known: false, start: '', splits: true });

export const textsOf = (args: readonly Argument[]): string[] => args.map(({ text }) => text);

/** As much of an argument as is known, for when it is run as a script. */
export const outlineOf = (arg: Argument): string => (arg.known ? arg.text : (arg.outline ?? arg.start));

/** What stands for the files that `find` or `xargs` put in place of `mark` in an argument. */
export function foundFor(arg: Argument, mark: string, among: Found | undefined): Argument[] {
  if (!arg.text.includes(mark)) return [arg];
  const start = arg.start.split(mark)[0] ?? '';
  if (!among || arg.text !== mark)
    return [{ ...supplied(arg.text), start, outline: outlineOf(arg).replaceAll(mark, '$$@') }];
  // No found path starts with a dash. There may be several, and a program may treat the first as no file.
  const found = { ...supplied(mark), start: '.', among };
  return [found, found];
}

// While braces expand, a quoted character travels as `\0code;`, and an unknown piece as one of these marks.
const quotedUnknown = '\0q;';
const unquotedUnknown = '\0u;';
/** Brace expansion drops an empty word, unless it was quoted. */
const emptyQuotes = '\0e;';
const shield = (text: string): string =>
  text.replace(/[\\{},*?[\]~$!^\0]/g, (special) =>
    special === '\0' ? quotedUnknown : `\0${special.charCodeAt(0)};`,
  );
const unshield = (text: string, before = ''): string =>
  text.replace(/\0(\d+);/g, (_, code: string) => before + String.fromCharCode(Number(code)));

function encodeUnquoted(text: string): string {
  return text.replace(/\\(.)|[\\$]/gs, (all, escaped?: string) =>
    escaped === '\n' ? '' : shield(escaped ?? all),
  );
}

function encode(part: WordPart, quoted: boolean, here?: string): string {
  switch (part.type) {
    case 'Literal':
      return quoted ? shield(part.value) : encodeUnquoted(part.text);
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return shield(part.value) || emptyQuotes;
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.map((inner) => encode(inner, true, here)).join('') || emptyQuotes;
    case 'Glob':
      return part.kind === 'bracket'
        ? `[${part.parts.map((inner) => encode(inner, false)).join('')}]`
        : part.text;
    case 'BraceExpansion':
      return part.parts
        ? `{${part.parts.map((inner) => encode(inner, false)).join('')}}`
        : encodeUnquoted(part.text);
    case 'ProcessSubstitution':
      return '/dev/fd/63';
    case 'CommandExpansion':
      // With no quotes it would be split at `IFS` and expanded, which leaves a plain path as it is.
      if (here && /^(\$\(pwd\)|`pwd`)$/.test(part.text) && (quoted || /^[\w./-]+$/.test(here)))
        return shield(here);
      return quoted ? quotedUnknown : unquotedUnknown;
    case 'ArithmeticExpansion':
      return quotedUnknown;
    default:
      if (/^\$[?#$]$/.test(part.text)) return quotedUnknown;
      return quoted && !part.text.includes('@') ? quotedUnknown : unquotedUnknown;
  }
}

function decode(encoded: string, source: string): Argument {
  const expanded = encoded
    .replaceAll(emptyQuotes, '')
    .replace(
      /^([a-z_]\w*=)?~([^/]*)/i,
      (_, name = '', user: string) => name + (user === '' ? shield(homedir()) : quotedUnknown),
    );
  const isGlob = /[*?]/.test(expanded) || expanded.includes(']', expanded.indexOf('[') + 1 || Infinity);
  const unknownAt = expanded.search(/\0[qu];/);
  if (unknownAt === -1)
    return { ...literal(unshield(expanded)), glob: isGlob ? unshield(expanded, '\\') : undefined };
  const splits = isGlob || expanded.includes(unquotedUnknown);
  const start = splits ? '' : unshield(expanded.slice(0, unknownAt));
  return {
    text: source,
    known: false,
    start,
    splits,
    outline: unshield(expanded.replace(/\0[qu];/g, '$$@')),
  };
}

function encodeWord(word: Word, here?: string): string {
  return word.parts?.map((part) => encode(part, false, here)).join('') ?? encodeUnquoted(word.text);
}

/** A word after brace and tilde expansion and quote removal. Globs are left for later. `here` is what `pwd` prints. */
export function argumentsOf(word: Word, here?: string): Argument[] {
  const encoded = encodeWord(word, here);
  if (!encoded.includes('{')) return [decode(encoded, word.text)];
  const alternatives =
    encoded.length > 2048 ? [] : expand(encoded, { max: maxAlternatives, maxSteps: 100_000 });
  // Whatever a limit cut short, or expansion would have emptied, is not known.
  if (alternatives.length === 0 || alternatives.length >= maxAlternatives) return [supplied(word.text)];
  return alternatives.map((alternative) => decode(alternative, word.text));
}

/** A word where the shell expands neither braces nor globs: an assigned value, or a here-string. */
export function wholeValueOf(word: Word, here?: string): Argument {
  return { ...decode(encodeWord(word, here), word.text), glob: undefined };
}

export function assignmentOf({ name, value, text }: Assignment, here?: string): Argument {
  const given = value.type === 'Word' ? wholeValueOf(value, here) : supplied(text);
  const start = `${name}=${given.start}`;
  return { text: given.known ? start : text, known: given.known, start, assigns: true };
}

/** Arguments as rules see them: they end at the first one that is not known. */
export function wordsOf(args: readonly Argument[]): (string | null)[] {
  const unknownAt = args.findIndex(({ known }) => !known);
  const words = args.slice(0, unknownAt === -1 ? undefined : unknownAt).map(({ text }) => text);
  return unknownAt === -1 ? words : [...words, null];
}

/** Arguments joined by spaces, as `eval` joins them. */
export function joined(args: readonly Argument[]): Argument {
  const text = args.map((arg) => arg.text).join(' ');
  return args.every(({ known }) => known)
    ? literal(text)
    : { ...supplied(text), outline: args.map(outlineOf).join(' ') };
}
