'use client';
import type { Call } from '@countersign/protocol';
import type { ReactNode } from 'react';
import { PreviewView } from '../../preview-view/preview-view.tsx';
import { LongText } from '../../primitives/long-text.tsx';
import { useToolCall } from '../root.tsx';
import { CommandResult } from './command-result.tsx';
import { type Entry, type FoundLine, type FoundPage, Listing, Matches, Pages } from './found-results.tsx';
import { ImageResult } from './image-result.tsx';
import { dataOf } from './result-box.tsx';
import { TableResult } from './table-result.tsx';

/** The built-in tools that return a list: the field of the data that holds it, and how it is drawn. */
const lists: Record<string, [field: string, draw: (items: never[]) => ReactNode]> = {
  search_codebase: ['matches', (lines: FoundLine[]) => <Matches lines={lines} />],
  list_directory: ['entries', (entries: Entry[]) => <Listing entries={entries} />],
  find_files: ['files', (paths: string[]) => <Listing entries={paths.map((path) => ({ path }))} />],
  web_search: ['results', (pages: FoundPage[]) => <Pages pages={pages} />],
};

/** Previews that show what was done, so that the result's text would only repeat them. */
const wholeStory = ['diff', 'steps'];

function drawResult(call: Call): ReactNode {
  const { tool, preview, result } = call;
  if (result?.status !== 'done') return null;
  const data = dataOf(call);
  const { columns, rows } = data;
  const list = Object.hasOwn(lists, tool) ? lists[tool] : undefined;
  const items = list && data[list[0]];
  if (list && Array.isArray(items)) return list[1](items as never[]);
  if (Array.isArray(columns) && Array.isArray(rows) && rows.every(Array.isArray)) {
    return <TableResult columns={columns} rows={rows} />;
  }
  if (!result.text || wholeStory.includes(preview?.kind ?? '')) return null;
  return <LongText text={result.text} className="cs-preview-box cs-preview-code" />;
}

export function ResultView(): ReactNode {
  const { call, output, loading, views = {}, loadRows, t } = useToolCall();
  const { tool, status, preview, result } = call;
  const HostView = status === 'done' && Object.hasOwn(views, tool) ? views[tool] : undefined;
  const data = dataOf(call);
  const started = status === 'running' || !!result?.receipt?.startedAt;
  const prints =
    (preview?.kind === 'command' && started) || (typeof data.output === 'string' && 'exitCode' in data);
  if (loading && !prints) return <p className="cs-muted">{t('toolCallCard.loading')}</p>;
  if (HostView && !loading) {
    return (
      <div data-cs-host="">
        <HostView call={call} />
      </div>
    );
  }
  if (prints) return <CommandResult />;

  // Fields only repeat the input, which is worth the room when there is no result to show.
  const planned = preview && (preview.kind !== 'fields' || status !== 'done');
  return (
    <>
      {planned && <PreviewView preview={preview} diff={{ loadRows }} />}
      {output && !result && <CommandResult />}
      {result?.images?.map((image, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the images of a result never move
        <ImageResult key={index} image={image} />
      ))}
      {drawResult(call)}
    </>
  );
}
