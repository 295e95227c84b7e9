'use client';
import { type ReactNode, useState } from 'react';
import { commonStrings } from '../strings/common-strings.ts';
import { useLocale, useStrings } from '../strings/strings.tsx';
import { classNames } from './parts.ts';
import { VisibleText } from './visible-text.tsx';

const firstCharacters = /^.{0,800}/su;
const firstLines = /^(?:[^\n]*\n){15}[^\n]*/;

function openingOf(text: string): string {
  const start = firstCharacters.exec(text)?.[0] ?? '';
  const opening = firstLines.exec(start)?.[0] ?? start;
  return text.slice(opening.length) === '\n' ? text : opening;
}

/** Words what lies beyond an opening: "1,460 more characters, 40 lines". */
export function useMoreText(): (characters: number, lines: number) => string {
  const t = useStrings(commonStrings);
  const locale = useLocale() ?? 'en';
  const counted = (count: number) => ({ count, number: count.toLocaleString(locale) });
  return (characters, lines) =>
    t('common.moreLines', { characters: t('common.moreCharacters', counted(characters)), ...counted(lines) });
}

export interface LongTextProps {
  text: string;
  /** Words in a person's language, not code. */
  prose?: boolean;
  className?: string;
}

/** Text from an agent or a program. A long one shows its opening, says how much follows, and expands. */
export function LongText({ text, prose, className }: LongTextProps): ReactNode {
  const t = useStrings(commonStrings);
  const more = useMoreText();
  const [expanded, setExpanded] = useState(false);
  const opening = openingOf(text);
  const rest = text.slice(opening.length);
  return (
    <div className={classNames('cs-long-text', className)} data-prose={prose || undefined}>
      <pre dir={prose ? 'auto' : 'ltr'} tabIndex={expanded ? 0 : undefined}>
        <VisibleText text={expanded ? text : opening} multiline />
      </pre>
      {rest && (
        <button
          type="button"
          className="cs-link"
          aria-expanded={expanded}
          onClick={() => setExpanded(!expanded)}
        >
          {expanded
            ? t('common.showLess')
            : more(rest.length, rest.replace(/^\n|\n$/g, '').split('\n').length)}
        </button>
      )}
    </div>
  );
}
