'use client';
import type { DiffFile } from '@countersign/protocol';
import type { ReactNode } from 'react';
import { type Part, part } from '../primitives/parts.ts';
import { VisibleText, visibleString } from '../primitives/visible-text.tsx';
import { type Diff, useDiff } from './root.tsx';

/** Which file a part is about. Left out, it is about all of them. */
interface Subject {
  file?: number;
}

/** What to call the whole diff, as plain text. */
export function nameOf({ files, t }: Diff): string {
  const name = files.length === 1 && files[0]?.path;
  return name ? visibleString(name) : t('diffPreview.files', { count: files.length });
}

function Path({ path }: { path: string }): ReactNode {
  const cut = path.lastIndexOf('/') + 1;
  return (
    <bdi dir="ltr" data-cs-part="diff-path">
      <VisibleText text={path.slice(0, cut)} />
      <b>
        <VisibleText text={path.slice(cut)} />
      </b>
    </bdi>
  );
}

/** A file's path and what becomes of it, or the number of files. */
export const Title: Part<'span', Subject> = /* @__PURE__ */ part<'span', Subject>(
  'span',
  'diff-title',
  function useTitle({ file, ...props }) {
    const diff = useDiff();
    if (file === undefined && diff.files.length !== 1) return { children: nameOf(diff), ...props };
    const { path, oldPath, status } = diff.files[file ?? 0] as DiffFile;
    const children = (
      <>
        <span dir="ltr">
          {oldPath && (
            <>
              <Path path={oldPath} /> →{' '}
            </>
          )}
          <Path path={path} />
        </span>
        {status !== 'modified' && <span data-cs-part="diff-status">{diff.t(`diffPreview.${status}`)}</span>}
      </>
    );
    return { children, 'data-status': status, ...props };
  },
);

/** The −M / +N chip. It waits until the counts are known, and stays away when no line changes. */
export const Counts: Part<'span', Subject> = /* @__PURE__ */ part<'span', Subject>(
  'span',
  'diff-counts',
  function useCounts({ file, ...props }) {
    const { files, store, t } = useDiff();
    const counted = file === undefined ? [...files.keys()] : [file];
    const total = (side: 'added' | 'removed'): number =>
      counted.reduce(
        (sum, at) => sum + (files[at]?.[side] ?? store.states[at]?.layout?.[side] ?? Number.NaN),
        0,
      );
    const added = total('added');
    const removed = total('removed');
    if (!(added + removed)) return null;
    const children = (
      <>
        <span data-kind="removed">−{removed}</span> / <span data-kind="added">+{added}</span>
      </>
    );
    return {
      role: 'img',
      'aria-label': t('diffPreview.counts', { added, removed }),
      dir: 'ltr',
      children,
      ...props,
    };
  },
);
