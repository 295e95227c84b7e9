import type { ReactNode } from 'react';

// Controls, formatting and direction marks, lone surrogates, and whatever draws as nothing or as a false space.
const hidden = /((?:(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{DI}\u2800\ufffc])+)/u;
const hiddenInLines = /((?:(?![ \t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{DI}\u2800\ufffc])+)/u;

/** Most text is printable ASCII, which spares a page the compiling of those Unicode tables. */
const isPlain = (text: string): boolean => !/[^ -~]/.test(text);

function codePoints(run: string): string {
  const code = (character: string): string =>
    `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
  return Array.from(run, code).join(' ');
}

/** For an attribute or a title, where there can be no markup: `a⟨U+202E⟩b`. */
export function visibleString(text: string): string {
  if (isPlain(text)) return text;
  return text
    .split(hidden)
    .map((piece, index) => (index % 2 ? `⟨${codePoints(piece)}⟩` : piece))
    .join('');
}

export interface VisibleTextProps {
  text: string;
  /** Line feeds and tabs are layout here, and are not marked. */
  multiline?: boolean;
}

/**
 * Text from an agent or a file. Each character that could hide or reorder something is replaced by its code, and
 * a run of spaces keeps its length: `rm "a  b"` is not `rm "a b"`.
 */
export function VisibleText(props: VisibleTextProps): ReactNode {
  const marked = withMarks(props);
  return / {2}|\t/.test(props.text) ? <span className="cs-spaced">{marked}</span> : marked;
}

function withMarks({ text, multiline }: VisibleTextProps): ReactNode {
  if (isPlain(text)) return text;
  return text.split(multiline ? hiddenInLines : hidden).map((piece, index) =>
    index % 2 ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: the pieces of a text have no identity but their place
      <span key={index} className="cs-invisible" dir="ltr">
        {codePoints(piece)}
      </span>
    ) : (
      piece
    ),
  );
}
