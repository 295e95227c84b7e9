import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundle } from '../support/bundle.ts';
import { fixture, temporaryFolder, writeFiles } from '../support/fixture.ts';
import { hostPage } from '../support/host-page.ts';
import { panelPage } from './artifact-fixture.ts';
import { artifactIn } from './artifact-host.ts';

const counter = (label: string) => `import React, { useState, type FC } from 'react';
import type { Unused } from 'only-types';
interface Props { start?: number }
const Counter: FC<Props> = ({ start = 0 }) => {
  const [count, setCount] = useState<number>(start);
  React.useEffect(() => localStorage.setItem('count', String(count)), [count]);
  return <><button onClick={() => setCount(count + 1)}>${label} {count}</button>{'</script><!--'}</>;
};
export default Counter;
`;

test('each kind renders, and Mermaid adds nothing to the bundle of the host', async () => {
  const { page, artifact, create, bundled } = await panelPage();
  expect(await page.getByRole('region').count()).toBe(0);

  await create(
    'html',
    'page',
    `<!doctype html><html><head><style>h1 { color: rgb(1, 2, 3) }</style></head><body><h1>Café "&amp;lt;"</h1>
    <a href="#end">Down</a> <a href="/away">Away</a>
    <form onsubmit="document.querySelector('#end').textContent = 'Sent'"><button>Send</button></form><p id="end"></p>`,
  );
  expect(await artifact.getByText('Café "&lt;"').evaluate((h1) => getComputedStyle(h1).color)).toBe(
    'rgb(1, 2, 3)',
  );
  for (const text of ['Down', 'Away', 'Send']) await artifact.getByText(text).click();
  expect(await artifact.locator('#end:target').textContent()).toBe('Sent');

  await create(
    'svg',
    'drawing',
    '<?xml version="1.0"?><svg viewBox="0 0 10 10"><circle cx="5" cy="5" r="4"/></svg>',
  );
  await artifact.locator('circle').waitFor();
  await create(
    'jsx',
    'plain',
    'export default function App() { return <h2>{React.useId() && "No imports"}</h2> }',
  );
  await artifact.getByText('No imports').waitFor();
  await create(
    'jsx',
    'mounted',
    `import { createRoot } from 'react-dom/client';
    export default function App({ word }) { return <h2>{word.trim()}</h2> }
    createRoot(document.getElementById('root')).render(<App word="Mounted" />);
    document.addEventListener('DOMContentLoaded', () => document.body.append('Parsed, '));
    addEventListener('load', () => document.body.append('loaded 😀'));`,
  );
  await artifact.getByText('Mounted').waitFor();
  await artifact.getByText('Parsed, loaded 😀').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
  await create('mermaid', 'flow', 'graph TD\n  Ask --> Allow');
  await artifact.locator('svg').getByText('Allow').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);

  const modules = bundled.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
  expect(modules.filter((id) => /node_modules\/@?mermaid/.test(id))).toEqual([]);
});

test('a counter counts and keeps its count behind a tab, restarts itself, and is updated in place', async () => {
  const { page, artifact, create, update } = await panelPage();
  await page.evaluate(() => window.sent.push('still here'));
  await create('tsx', 'counter', counter('Count'));
  await artifact.getByText('Count 0').click();
  await page.getByRole('tab', { name: 'Code' }).click();
  await page
    .getByRole('tabpanel')
    .locator('span', { hasText: /^interface\s*$/ })
    .waitFor();
  await page.getByRole('tab', { name: 'Preview' }).click();
  await artifact.getByText('Count 1').evaluate(() => void setTimeout(() => location.reload()));
  await artifact.getByText('Count 0').waitFor();

  const steps = await page.evaluate(() => history.length);
  await update('counter', counter('Total'));
  await artifact.getByText('Total 0').waitFor();
  expect(await page.evaluate(() => [window.sent, history.length])).toEqual([['still here'], steps]);
});

test('versions are picked, compared side by side, copied, downloaded and restored', async () => {
  const { page, artifact, create, update, read } = await panelPage({}, { csp: false });
  await create('html', 'page', '<p>First</p>\n');
  await update('page', '<p>Second</p>\n');
  await artifact.getByText('Second').waitFor();
  await page.getByRole('tab', { name: 'Versions' }).click();
  await page.locator('[data-view="split"] tr', { hasText: /First.*Second/ }).waitFor();

  await page.getByRole('button', { name: /^Version 1/ }).click();
  await page.getByRole('button', { name: 'Copy the source' }).click();
  await page.getByRole('button', { name: 'Copied' }).waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('<p>First</p>\n');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Download' }).click(),
  ]);
  expect([download.suggestedFilename(), readFileSync(await download.path(), 'utf8')]).toEqual([
    'page.html',
    '<p>First</p>\n',
  ]);

  await page.getByRole('button', { name: 'Restore' }).click();
  await page.getByRole('button', { name: /^Version 3/ }).waitFor();
  expect(read('.countersign/artifacts/page/v3.html')).toBe('<p>First</p>\n');
  await page.getByRole('tab', { name: 'Preview' }).click();
  await page.getByRole('button', { name: 'Full screen' }).click();
  await page.getByRole('dialog').locator('iframe').waitFor();
  await artifact.getByText('First').waitFor();
});

test('errors show with their line, and a button sends them to the agent', async () => {
  const { page, create, update, write, artifact } = await panelPage();
  const alert = (text: RegExp) => page.getByRole('alert').filter({ hasText: text }).waitFor();
  await create(
    'tsx',
    'broken',
    'type Row = { name: string };\nexport default function App({ rows }: { rows: Row[] }) {\n  return rows.map(String);\n}',
  );
  await alert(/line 3.*TypeError/);
  await page.getByRole('button', { name: 'Send to the agent' }).click();
  expect(await page.evaluate(() => window.sent)).toEqual([
    expect.stringMatching(/^Version 1 of the artifact broken.*line 3: TypeError/s),
  ]);

  await update('broken', 'export default () => <p>Mended</p>');
  await artifact.getByText('Mended').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
  write({ '.countersign/artifacts/broken/v2.tsx': '\uFEFF\r\nexport default <' });
  await page.getByRole('button', { name: 'Reload the preview' }).click();
  await alert(/Line 2: /);

  await create('html', 'script', '<p>\n<script>\nmissing();\n</script>');
  await alert(/line 3.*missing is not defined/);
  await create('html', 'remote', '<script src="http://127.0.0.1:1/chart.js"></script>');
  await alert(/has no network/);
});

test('the panel says so when an artifact is stuck in a loop, and an update replaces it', async () => {
  const { page, create, update } = await panelPage();
  await create('html', 'page', '<script>for (;;);</script>');
  await page.getByRole('alert').getByText('stopped responding').waitFor();
  await page.getByRole('button', { name: 'Send to the agent' }).click();
  expect(await page.evaluate(() => window.sent)).toEqual([expect.stringContaining('endless loop')]);

  const mended = page.waitForEvent('console', (message) => message.text() === 'mended');
  await Promise.all([mended, update('page', '<script>console.log("mended")</script>')]);
  expect([await page.locator('iframe').count(), await page.getByRole('alert').count()]).toEqual([1, 0]);
});

test('the panel outlives an artifact whose renderer crashes, and shows its update', async () => {
  const { page, create, update, artifact } = await panelPage();
  await create('html', 'page', '<p>Running</p>');
  await artifact.getByText('Running').waitFor();
  await page.frames()[1].waitForLoadState();
  // Playwright gives up on a page once any of its frames has crashed, so this asks the browser itself.
  const host = await page.context().newCDPSession(page);
  const alert = async () => {
    const expression = `document.querySelector('[role=alert]')?.textContent`;
    return (await host.send('Runtime.evaluate', { expression })).result.value;
  };
  (await page.context().newCDPSession(page.frames()[1])).send('Page.crash').catch(() => {});
  await expect.poll(alert).toContain('stopped responding');
  await update('page', '<script>throw new Error("running again")</script>');
  await expect.poll(alert).toContain('running again');
});

test('a host offers modules and stylesheets by name', async () => {
  const folder = temporaryFolder();
  writeFiles(folder, {
    'kit.js': `import { createElement } from 'react'; import shout from 'shout';
      export const Badge = ({ text }) => createElement('b', null, shout(text));`,
    'shout.cjs': 'module.exports = (text) => text.toUpperCase();',
    'theme.css': 'b { color: rgb(4, 5, 6) }',
  });
  const { artifact, create } = await panelPage({
    artifacts: {
      modules: { '@acme/kit': join(folder, 'kit.js'), shout: join(folder, 'shout.cjs') },
      stylesheets: { 'theme.css': join(folder, 'theme.css') },
    },
  });
  const colourOf = (text: string) =>
    artifact.getByText(text, { exact: true }).evaluate((b) => getComputedStyle(b).color);
  await create(
    'jsx',
    'badge',
    `import 'theme.css'; import { Badge } from '@acme/kit'; export default () => <Badge text="new" />`,
  );
  expect(await colourOf('NEW')).toBe('rgb(4, 5, 6)');
  await create('html', 'page', '<link rel="stylesheet" href="theme.css"><b>Linked</b>');
  expect(await colourOf('Linked')).toBe('rgb(4, 5, 6)');
});

test("from props, a page is shown with its styles, or not at all where the host's CSP would strip them", async () => {
  const built = await bundle(`
    import { ArtifactPanel } from '@countersign/react';
    import { createRoot } from 'react-dom/client';
    const versions = [{ version: 1, createdAt: 0, content: '<b style="color: rgb(1, 2, 3)">Styled</b>' }];
    createRoot(document.getElementById('root')).render(
      <ArtifactPanel artifacts={[{ id: 'page', title: 'Page', kind: 'html', versions }]} />,
    );`);
  const { runtime } = await fixture();
  const open = async (csp: string) => (await hostPage(runtime, built, { csp })).open();

  const lax = await open("default-src 'self'; style-src 'self' 'unsafe-inline'");
  expect(
    await artifactIn(lax.page)
      .getByText('Styled')
      .evaluate((b) => getComputedStyle(b).color),
  ).toBe('rgb(1, 2, 3)');

  const strict = await open("default-src 'self'");
  await strict.see('security policy');
  expect([await strict.page.locator('iframe').count(), ...strict.problems]).toEqual([0]);
});
