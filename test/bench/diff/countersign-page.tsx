import '@countersign/react/styles.css';
import type { DiffFile, DiffPage } from '@countersign/protocol';
import { createClient, DiffPreview, type LoadRows } from '@countersign/react';
import { enter } from './stopwatch.ts';

const token = new URLSearchParams(location.search).get('token') as string;
const client = createClient({ url: '/countersign', sessionId: 'main', token });

let latest: DiffPage | undefined;
const loadRows: LoadRows = async (input) => {
  latest = await client.request('diff.rows', input);
  return latest;
};

enter({
  load() {
    client.connect();
    return client.request('sessions.list', {});
  },
  receive: () =>
    new Promise<DiffFile[]>((resolve) =>
      client.watch('pending', () => {
        const preview = client.get('pending')[0]?.preview;
        if (preview?.kind === 'diff') resolve(preview.files);
      }),
    ),
  view(files) {
    latest = files[0].firstPage;
    return <DiffPreview files={files} loadRows={loadRows} fill style={{ height: 600 }} />;
  },
  hasChangedRow: () => !!document.querySelector('ins, del'),
  isColoured: () => !latest?.rows.some((row) => row.uncoloured) && !!document.querySelector('[data-syntax]'),
  scroller: () => document.querySelector('[data-cs-part=diff-viewport]'),
});
