import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture } from '../../../../../test/support/fixture.ts';
import table from './files.cases.json' with { type: 'json' };

interface Case {
  why: string;
  encoding?: BufferEncoding;
  mode?: string;
  before: Record<string, string>;
  call: [string, unknown];
  after: Record<string, string | null> | 'fails';
}

test.for(table.cases as unknown as Case[])(
  '$why',
  async ({ encoding, mode = '644', before, call, after }) => {
    const encoded = (files: Record<string, string | null>): Record<string, Buffer> =>
      Object.fromEntries(
        Object.entries(files).flatMap(([path, text]) =>
          text === null ? [] : [[path, Buffer.from(text, encoding)]],
        ),
      );
    const { session, workspace } = await fixture({ files: encoded(before), mode: 'full-access' });
    for (const path of Object.keys(before)) {
      chmodSync(join(workspace, path), mode);
      expect((await session.call('read_file', { path })).status).toBe('done');
    }

    const result = await session.call(...call);

    expect(result.status, result.text).toBe(after === 'fails' ? 'failed' : 'done');
    const paths = readdirSync(workspace, { recursive: true, encoding: 'utf8' }).filter((path) =>
      statSync(join(workspace, path)).isFile(),
    );
    expect(Object.fromEntries(paths.map((path) => [path, readFileSync(join(workspace, path))]))).toEqual(
      encoded(after === 'fails' ? before : after),
    );
    for (const path of paths.filter((path) => path in before)) {
      expect((statSync(join(workspace, path)).mode & 0o777).toString(8)).toBe(mode);
    }
  },
);
