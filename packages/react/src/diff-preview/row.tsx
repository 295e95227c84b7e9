'use client';
import { syntaxKinds } from '@countersign/diff/syntax';
import type { DiffRow } from '@countersign/protocol';
import { memo, type NamedExoticComponent, type ReactNode } from 'react';
import { VisibleText } from '../primitives/visible-text.tsx';
import { useStrings } from '../strings/strings.tsx';
import { diffPreviewStrings } from './strings.ts';

const looks = { context: ['span', ''], removed: ['del', '−'], added: ['ins', '+'] } as const;

/** Most code is printable ASCII, which has nothing to reveal. */
const visible = (text: string, key: number): ReactNode =>
  /[^\t -~]/.test(text) ? <VisibleText key={key} text={text} multiline /> : text;

function Ending({ ending }: { ending: NonNullable<DiffRow['ending']> }): ReactNode {
  return <span data-cs-part="diff-ending">{useStrings(diffPreviewStrings)(`diffPreview.${ending}`)}</span>;
}

/** The text of a row, with its colours, its changed words and its ending. */
export function rowText({ text, colours = [], marks = [], ending }: DiffRow): ReactNode[] {
  const nodes: ReactNode[] = [];
  let at = 0;
  let colour = 0;
  for (const [index, edge] of [...marks, text.length].entries()) {
    const run: ReactNode[] = [];
    for (const end = Math.min(edge, text.length); at < end; ) {
      while ((colours[colour] ?? end + 1) <= at) colour += 2;
      const to = Math.min(end, colours[colour] ?? end);
      const kind = colours[colour + 1];
      const piece = visible(text.slice(at, to), at);
      run.push(
        kind ? (
          <span key={at} data-syntax={syntaxKinds[kind]}>
            {piece}
          </span>
        ) : (
          piece
        ),
      );
      at = to;
    }
    if (index % 2) nodes.push(<mark key={`mark${index}`}>{run}</mark>);
    else nodes.push(...run);
  }
  if (ending) nodes.push(<Ending key="ending" ending={ending} />);
  return nodes;
}

export const Row: NamedExoticComponent<{ row: DiffRow }> = /* @__PURE__ */ memo(function Row({ row }) {
  const [Code, sign] = looks[row.kind];
  const number = (line?: number): ReactNode => line && (row.continued ? '↪' : line);
  return (
    <div data-cs-part="diff-row" data-kind={row.kind}>
      <span data-cs-part="diff-old">{number(row.oldLine)}</span>
      <span data-cs-part="diff-new">{number(row.newLine)}</span>
      <span data-cs-part="diff-sign">{sign}</span>
      <Code data-cs-part="diff-code">{rowText(row)}</Code>
    </div>
  );
});
