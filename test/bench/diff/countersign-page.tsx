import '@countersign/react/styles.css';
import type { DiffFile } from '@countersign/protocol';
import { createClient, DiffPreview, type LoadRows } from '@countersign/react';
import { enter } from './stopwatch.ts';

const token = new URLSearchParams(location.search).get('token') as string;
const client = createClient({ url: '/countersign', sessionId: 'main', token });

let coloured = false;
const loadRows: LoadRows = async (input) => {
  const page = await client.request('diff.rows', input);
  coloured = !page.rows.some((row) => row.uncoloured);
  return page;
};

enter({
  load() {
    client.connect();
    return client.request('sessions.list', {});
  },
  view: (files: DiffFile[]) => <DiffPreview files={files} loadRows={loadRows} fill style={{ height: 600 }} />,
  hasChangedRow: () => !!document.querySelector('ins, del'),
  isColoured: () => coloured && !!document.querySelector('[data-syntax]'),
  scroller: () => document.querySelector('[data-cs-part=diff-viewport]'),
});
