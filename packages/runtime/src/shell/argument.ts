import { homedir } from 'node:os';
import { expand } from 'brace-expansion';
import type { Word, WordPart } from 'unbash';

/** One argument of a command, as far as it can be known before the command runs. */
export interface Argument {
  /** Its value, or its source text if it is not known. */
  text: string;
  known: boolean;
  /** The start of its value that is known. */
  start: string;
  /** It is not known and not quoted, so it may become any number of arguments. */
  splits?: boolean;
  /** The pattern that the shell will expand, with `\` before each character that is not special. */
  glob?: string;
  /** The folder in which a glob found it. */
  foundIn?: string;
  /** The shell takes it as `NAME=value`. */
  assigns?: boolean;
}

const maxAlternatives = 1024;

export const literal = (text: string): Argument => ({ text, known: true, start: text });

/** Arguments that a program supplies when it runs, as `xargs` does. */
export const supplied = (text: string): Argument => ({ text, known: false, start: '', splits: true });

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

function encode(part: WordPart, quoted: boolean): string {
  switch (part.type) {
    case 'Literal':
      return quoted ? shield(part.value) : encodeUnquoted(part.text);
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return shield(part.value) || emptyQuotes;
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.map((inner) => encode(inner, true)).join('') || emptyQuotes;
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
  return { text: source, known: false, start: splits ? '' : unshield(expanded.slice(0, unknownAt)), splits };
}

function encodeWord(word: Word): string {
  return word.parts?.map((part) => encode(part, false)).join('') ?? encodeUnquoted(word.text);
}

/** A word after brace expansion, tilde expansion and quote removal. Globs are left for later. */
export function argumentsOf(word: Word): Argument[] {
  const encoded = encodeWord(word);
  if (!encoded.includes('{')) return [decode(encoded, word.text)];
  const alternatives =
    encoded.length > 2048 ? [] : expand(encoded, { max: maxAlternatives, maxSteps: 100_000 });
  // Whatever a limit cut short, or expansion would have emptied, is not known.
  if (alternatives.length === 0 || alternatives.length >= maxAlternatives) return [supplied(word.text)];
  return alternatives.map((alternative) => decode(alternative, word.text));
}

/** A word where the shell expands neither braces nor globs: an assigned value, or a here-string. */
export function wholeValueOf(word: Word): Argument {
  return { ...decode(encodeWord(word), word.text), glob: undefined };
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
  return args.every(({ known }) => known) ? literal(text) : supplied(text);
}
