'use client';
import type { DiffFile, DiffLayout, DiffRow } from '@countersign/protocol';
import type { ReactNode } from 'react';
import { arrowDownIcon, arrowUpIcon, chevronDownIcon, Icon } from '../primitives/icons.tsx';
import { useMoreText } from '../primitives/long-text.tsx';
import { VisibleText, visibleString } from '../primitives/visible-text.tsx';
import { Counts, Title } from './file-title.tsx';
import { type Item, rowsOf } from './items.ts';
import { type Diff, useDiff } from './root.tsx';
import { Row } from './row.tsx';
import type { FileState } from './row-store.ts';

/** Lines that one click on an arrow opens. */
const unfoldStep = 20;
const typeBits = 0o170000;
const linkType = 0o120000;

interface Shown extends Diff {
  item: Item;
  state: FileState;
}

function CheckBox({ from, to, label }: { from: number; to: number; label: string }): ReactNode {
  const { choose, isChosen, disabled } = useDiff();
  let chosen = 0;
  for (let hunk = from; hunk < to; hunk++) if (isChosen(hunk)) chosen++;
  const all = chosen === to - from;
  return (
    choose && (
      <input
        type="checkbox"
        aria-label={label}
        checked={all}
        disabled={disabled}
        ref={(box) => {
          if (box) box.indeterminate = chosen > 0 && !all;
        }}
        onChange={() => choose(from, to, !all)}
      />
    )
  );
}

function Header({ item: { file }, state, files, firstHunks, store, t }: Shown): ReactNode {
  const path = visibleString((files[file] as DiffFile).path);
  return (
    <>
      <button
        type="button"
        aria-label={path}
        aria-expanded={!state.collapsed}
        onClick={() => store.update(file, { collapsed: !state.collapsed })}
      >
        <Icon path={chevronDownIcon} />
      </button>
      <CheckBox
        from={firstHunks[file] as number}
        to={firstHunks[file + 1] as number}
        label={t('diffPreview.chooseFile', { path })}
      />
      <Title file={file} />
      <Counts file={file} />
    </>
  );
}

function Pending({ state: { error }, store, t }: Shown): ReactNode {
  if (error === undefined) return <p data-cs-part="diff-loading">{t('diffPreview.loading')}</p>;
  return (
    <p data-cs-part="diff-error" role="alert" dir="auto">
      {t('diffPreview.failed', { reason: error })}{' '}
      <button type="button" onClick={store.retry}>
        {t('diffPreview.retry')}
      </button>
    </p>
  );
}

/** What no row can show. */
function Notes({ item, state, files, whole, t }: Shown): ReactNode {
  const { oldMode, newMode } = files[item.file] as DiffFile;
  const { opaque, sizes, encodings, lines, added, removed } = state.layout as DiffLayout;
  const pair = ([before, after]: (string | number)[] = []) => ({ before: before ?? '', after: after ?? '' });
  const link = ((newMode ?? oldMode ?? 0) & typeBits) === linkType;
  const modes = pair([oldMode, newMode].map((mode) => mode?.toString(8) ?? ''));
  const notes = [
    link && t('diffPreview.link'),
    newMode &&
      newMode !== oldMode &&
      (oldMode ? t('diffPreview.mode', modes) : !link && t('diffPreview.newMode', modes)),
    encodings && t('diffPreview.encoding', pair(encodings)),
    opaque && t(`diffPreview.${opaque}`, pair(sizes)),
    !opaque && !lines && t('diffPreview.empty'),
    lines && !whole && !(added + removed) && t('diffPreview.same'),
  ].filter(Boolean);
  return notes.length > 0 && <p dir="auto">{notes.join(' · ')}</p>;
}

function Bar({ item: { file, hunk, heading, fold }, state, firstHunks, store, t }: Shown): ReactNode {
  const number = (firstHunks[file] as number) + (hunk ?? 0);
  const unfold = (top: number, bottom: number) => (): void => {
    const start = fold?.start as number;
    const opened = state.unfolded[start] ?? [0, 0];
    store.update(file, { unfolded: { ...state.unfolded, [start]: [opened[0] + top, opened[1] + bottom] } });
  };
  const arrow = (name: 'unfoldTop' | 'unfoldBottom', icon: string, onClick: () => void): ReactNode => {
    const label = t(`diffPreview.${name}`, { count: unfoldStep });
    return (
      <button type="button" aria-label={label} title={label} onClick={onClick}>
        <Icon path={icon} />
      </button>
    );
  };
  // Where rows are pieces of long lines, twenty of them would end in the middle of nowhere.
  const stepwise = fold && fold.rows > unfoldStep + 1 && fold.rows === fold.lines;
  const label = t('diffPreview.chooseHunk', { number: number + 1, count: firstHunks.at(-1) as number });
  return (
    <>
      {heading !== undefined && (
        // biome-ignore lint/a11y/noLabelWithoutControl: CheckBox draws the input
        <label data-cs-part="diff-heading">
          <CheckBox from={number} to={number + 1} label={label} />
          <span>
            @@ <VisibleText text={heading} multiline />
          </span>
        </label>
      )}
      {fold && (
        <button type="button" data-cs-part="diff-unfold" dir="auto" onClick={unfold(fold.rows, 0)}>
          {t(fold.lines ? 'diffPreview.folded' : 'diffPreview.foldedPart', { count: fold.lines })}
        </button>
      )}
      {stepwise && fold.start > 0 && arrow('unfoldTop', arrowDownIcon, unfold(unfoldStep, 0))}
      {stepwise &&
        (hunk !== undefined || !fold.start) &&
        arrow('unfoldBottom', arrowUpIcon, unfold(0, unfoldStep))}
    </>
  );
}

function Rows(shown: Shown): ReactNode {
  const { item, state, splitRows: SplitRows } = shown;
  const opening = state.expanded ? undefined : state.layout?.opening;
  const rows: DiffRow[] = [];
  for (const index of rowsOf(item)) {
    const row = state.rows.get(index);
    if (!row) return <Pending {...shown} />;
    const cut = index + 1 === opening?.rows && opening.lastLength < row.text.length;
    rows.push(cut ? { ...row, text: row.text.slice(0, opening.lastLength), ending: undefined } : row);
  }
  // biome-ignore lint/suspicious/noArrayIndexKey: a row is its position
  return SplitRows ? <SplitRows rows={rows} /> : rows.map((row, index) => <Row key={index} row={row} />);
}

function More({ item, state, store }: Shown): ReactNode {
  const { characters = 0, lines = 0 } = state.layout?.opening ?? {};
  const words = useMoreText();
  return (
    <button type="button" dir="auto" onClick={() => store.update(item.file, { expanded: true })}>
      <Icon path={chevronDownIcon} />
      {words(characters, lines)}
    </button>
  );
}

const views = { header: Header, pending: Pending, notes: Notes, bar: Bar, rows: Rows, more: More };

/** `sized` allows an inline style, which holds the room of rows that have not arrived. */
export function ItemView({ item, sized }: { item: Item; sized: boolean }): ReactNode {
  const diff = useDiff();
  const { key, kind, file, hunk, size } = item;
  const state = diff.store.states[file] as FileState;
  const View = views[kind];
  const holdsRoom = sized && (kind === 'rows' || (kind === 'pending' && state.error === undefined));
  const left = hunk !== undefined && hunk >= 0 && !diff.isChosen((diff.firstHunks[file] as number) + hunk);
  return (
    <div
      data-key={key}
      data-cs-part={`diff-${kind}`}
      data-left-out={left || undefined}
      tabIndex={kind === 'rows' ? undefined : -1}
      style={holdsRoom ? { minHeight: size } : undefined}
    >
      <View {...diff} item={item} state={state} />
    </div>
  );
}
