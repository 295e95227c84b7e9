import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRuntime } from '@countersign/runtime';
import { chromium } from 'playwright';
import { hostSource, startArtifactHost } from '../e2e/artifact-host.ts';
import { bundle } from '../support/bundle.ts';
import { chromiumLaunchOptions } from '../support/chromium.ts';
import { type Benchmark, type Row, race } from './measure.ts';

/** Five lines for each component, and all of them are drawn. */
function tsxPage(components: number, round: number): string {
  const numbers = Array.from({ length: components }, (_, n) => n);
  const definitions = numbers.map(
    (n) => `function Item${n}({ label }: { label: string }) {
  const [count, setCount] = useState<number>(${n});
  return <button onClick={() => setCount(count + 1)}>{label} {count}</button>;
}
`,
  );
  const items = numbers.map((n) => `<Item${n} label="Round ${round}" />`).join('');
  return [`import { useState } from 'react';`, ...definitions, `export default () => <>${items}</>;`].join(
    '\n',
  );
}

const artifacts: [name: string, kind: string, content: (round: number) => string][] = [
  ['one line of HTML', 'html', (round) => `<h1>Round ${round}</h1>`],
  ['7 lines of TSX', 'tsx', (round) => tsxPage(1, round)],
  ['2,000 lines of TSX', 'tsx', (round) => tsxPage(400, round)],
  ['a small Mermaid diagram', 'mermaid', (round) => `graph LR\n  Plan --> Ask --> Run --> R${round}`],
];

const benchmark: Benchmark = async () => {
  const root = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  const workspace = join(root, 'workspace');
  mkdirSync(workspace);
  const runtime = await createRuntime({ workspace, dataDir: join(root, 'data'), sandbox: 'off' });
  const host = await startArtifactHost(runtime, await bundle(hostSource));
  const browser = await chromium.launch(chromiumLaunchOptions());
  try {
    const session = await runtime.openSession({ id: 'main' });
    const page = await browser.newPage();
    let signalled = Promise.withResolvers<void>();
    await page.exposeFunction('signal', ({ event, message }) =>
      event === 'painted' ? signalled.resolve() : signalled.reject(new Error(message)),
    );
    await page.addInitScript(`if (self === top) addEventListener('message', ({ data }) => signal(data))`);
    await page.goto(host.origin);

    async function untilPainted(tool: string, input: object): Promise<void> {
      signalled = Promise.withResolvers();
      const { error } = await session.call(tool, input);
      if (error) throw new Error(error.message);
      await signalled.promise;
    }

    const rows: Row[] = [];
    for (const [index, [name, kind, content]] of artifacts.entries()) {
      const id = `artifact-${index}`;
      await untilPainted('artifact_create', { id, kind, content: content(-1) });
      const [ours] = await race(9, (round) =>
        untilPainted('artifact_update', { id, content: content(round) }),
      );
      rows.push({ work: `Artifact: update to repainted preview, ${name}`, ours, unit: 'ms' });
    }
    return rows;
  } finally {
    await browser.close();
    await host.close();
    await runtime.close();
    rmSync(root, { recursive: true });
  }
};

export default benchmark;
