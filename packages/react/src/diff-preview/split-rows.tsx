'use client';
import type { DiffRow } from '@countersign/protocol';
import { type ReactNode, useEffect } from 'react';
import DiffViewer, { type ReactDiffViewerProps } from 'react-diff-viewer-continued';
import { useStyleNonce } from './can-split.ts';
import { useDiff } from './root.tsx';
import { rowText } from './row.tsx';

const palette = {
  diffViewerBackground: 'var(--cs-bg)',
  diffViewerColor: 'var(--cs-text)',
  addedBackground: 'var(--cs-diff-added-bg)',
  addedColor: 'var(--cs-success)',
  removedBackground: 'var(--cs-diff-removed-bg)',
  removedColor: 'var(--cs-danger)',
  emptyLineBackground: 'var(--cs-bg-subtle)',
};

const styles: ReactDiffViewerProps['styles'] = {
  variables: { light: palette },
  diffContainer: { minWidth: 0, fontSize: 'inherit', pre: { lineHeight: 'inherit' } },
  contentText: { fontFamily: 'inherit', lineBreak: 'auto', overflowWrap: 'anywhere' },
  line: { fontSize: 'inherit' },
  marker: { paddingInline: '10px 0' },
};

/** Each viewer adds the same rules to the page again, and leaves them there. One copy serves all. */
function dropRepeatedStyles(): void {
  const seen = new Set<string>();
  for (const style of document.querySelectorAll<HTMLStyleElement>('style[data-emotion="react-diff"]')) {
    const rules = Array.from(style.sheet?.cssRules ?? [], (rule) => rule.cssText).join('');
    if (seen.has(rules)) style.remove();
    seen.add(rules);
  }
}

/**
 * One block of paired rows. The viewer would compare real text again, slowly and perhaps differently, and
 * hands back lines with no indent and no number. So it is given a short name for each row instead.
 */
export function SplitRows({ rows }: { rows: DiffRow[] }): ReactNode {
  const nonce = useStyleNonce(useDiff().nonce);
  useEffect(dropRepeatedStyles, []);

  const named = new Map(
    rows.flatMap((row) => (row.beside ? [row, row.beside] : row)).map((row, index) => [`${index}`, row]),
  );
  const sideWithout = (kind: DiffRow['kind']): string =>
    [...named].flatMap(([name, row]) => (row.kind === kind ? [] : `${name}\n`)).join('');

  return (
    <DiffViewer
      oldValue={sideWithout('added')}
      newValue={sideWithout('removed')}
      splitView
      showDiffOnly={false}
      hideSummary
      hideLineNumbers
      disableWordDiff
      disableWorker
      nonce={nonce}
      styles={styles}
      renderGutter={({ value, prefix }) => {
        const row = named.get(String(value));
        return (
          <td data-cs-part="diff-gutter" data-kind={row?.kind ?? 'absent'}>
            {row?.continued ? '↪' : row?.[prefix === 'L' ? 'oldLine' : 'newLine']}
          </td>
        );
      }}
      renderContent={(name) => {
        const row = named.get(name);
        return <span data-kind={row?.kind}>{row && rowText(row)}</span>;
      }}
    />
  );
}
