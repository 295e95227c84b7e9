import '../styles.css';
import { type TextChange, TextDiffs } from '@countersign/diff/texts';
import { type ReactNode, StrictMode, useState } from 'react';
import { createPortal } from 'react-dom';
import { hydrateRoot } from 'react-dom/client';
import { renderToString } from 'react-dom/server';
import { expect, it, onTestFinished, vi } from 'vitest';
import { page, userEvent } from 'vitest/browser';
import { render } from 'vitest-browser-react';
import { createMemoryClient } from '../client/memory-client.ts';
import { CountersignProvider } from '../provider/provider.tsx';
import { deletedFile, longEdit, newFile, userEdit } from './diff-preview.fixtures.ts';
import { DiffPreview, type DiffPreviewProps, SideBySideDiff } from './index.ts';

/** Plain text, so that no test waits for a grammar that it does not look at. */
function served(...changes: TextChange[]) {
  const diffs = new TextDiffs();
  const files = changes.map((change) => diffs.add({ ...change, path: `${change.path}.txt` }));
  return { files, loadRows: vi.fn(diffs.rows.bind(diffs)) };
}

const all = (selector: string, root: ParentNode = document) => [
  ...root.querySelectorAll<HTMLElement>(selector),
];
const texts = (selector: string, root?: ParentNode) =>
  all(selector, root).map((element) => element.textContent);
const viewport = () => all('[data-cs-part=diff-viewport]').at(-1) as HTMLElement;
const frame = () => new Promise(requestAnimationFrame);

function Choosing(props: DiffPreviewProps): ReactNode {
  const [hunks, setHunks] = useState<number[]>();
  return (
    <>
      <output>{hunks?.join()}</output>
      <DiffPreview {...props} hunks={hunks} onHunksChange={setHunks} />
    </>
  );
}

async function scrollToEnd(expected: string): Promise<void> {
  await expect
    .poll(() => {
      viewport().scrollTop = viewport().scrollHeight;
      return viewport().textContent;
    })
    .toContain(expected);
}

it('fetches and draws only the rows in sight, and reaches the last of 50,000 lines', async () => {
  const source = served(longEdit(50_000));
  await render(<DiffPreview {...source} />, { wrapper: StrictMode });
  await expect.poll(() => texts('ins')[0]).toContain('discount(50)');
  await scrollToEnd('discount(49950)');
  expect(all('[data-cs-part=diff-row]').length).toBeLessThan(70);
  expect(source.loadRows.mock.calls.flatMap(([query]) => query.rows ?? []).length).toBeLessThan(200);
});

/** As a socket sends the files of a new question. */
async function withFirstPage({ files: [file], loadRows }: ReturnType<typeof served>) {
  const firstPage = await loadRows({ path: file.path, before: file.before, after: file.after });
  loadRows.mockClear();
  return { files: [{ ...file, firstPage }], loadRows };
}

it('draws a first page that came with its file in the first render, and asks only for later rows', async () => {
  const source = await withFirstPage(served(longEdit(5000)));
  const onShown = vi.fn();
  let atFirst: unknown[] | undefined;
  const look = (root: HTMLElement | null): void => {
    if (root) atFirst ??= texts('ins mark', root);
  };
  await render(<DiffPreview {...source} onShown={onShown} ref={look} />);
  expect(atFirst?.join('')).toMatch(/^discount.*discount/);
  await scrollToEnd('discount(4950)');
  expect(source.loadRows.mock.calls.filter(([query]) => !query.rows)).toEqual([]);
  expect(onShown.mock.calls).toEqual([['drawn']]);
});

it('leaves a first page unused in a view that it was not made for', async () => {
  await render(<DiffPreview {...(await withFirstPage(served(longEdit(200))))} whole />);
  await expect.poll(() => texts('[data-cs-part=diff-new]').slice(0, 2)).toEqual(['1', '2']);
});

it('holds the rows still while those above them are measured', async () => {
  const after = Array.from({ length: 2000 }, (_, n) => `${n} ${'wraps '.repeat(10 + (n % 7) * 10)}\n`).join(
    '',
  );
  await render(<DiffPreview {...served({ path: 'a', before: null, after })} whole />);
  await scrollToEnd('1999 wraps');
  viewport().scrollTop = 20_000;
  const rowInSight = () => {
    const { left, top } = viewport().getBoundingClientRect();
    return document.elementFromPoint(left + 100, top + 10)?.closest('[data-cs-part=diff-row]');
  };
  const settled = () => expect.poll(() => frame().then(() => all('[data-cs-part=diff-loading]'))).toEqual([]);
  for (let step = 0; step < 12; step++) {
    await frame();
    await settled();
    const row = rowInSight() as Element;
    const { top } = row.getBoundingClientRect();
    viewport().scrollTop -= 150;
    await frame();
    await settled();
    expect(row.getBoundingClientRect().top - top).toBe(150);
  }
});

it('jumps between hunks and leaves one out, by keyboard alone', async () => {
  await render(<Choosing {...served(longEdit(1000))} />);
  await expect.element(page.getByLabelText('Include change 1 of 10')).toBeVisible();
  viewport().focus();
  await userEvent.keyboard('jjjjjjjjk ');
  await expect.element(page.getByLabelText('Include change 7 of 10')).toHaveFocus();
  await expect.element(page.getByLabelText('Include change 7 of 10')).toBeInViewport();
  expect(texts('output')).toEqual(['0,1,2,3,4,5,7,8,9']);
  await scrollToEnd('discount(950)');
  viewport().scrollTop = 0;
  await expect.element(viewport()).toHaveFocus();
});

it('numbers hunks through all files, and a file without any as one', async () => {
  await render(<Choosing {...served({ path: 'empty', before: null, after: '' }, deletedFile, userEdit)} />);
  await page.getByLabelText('Include change 3 of 5').click();
  expect(texts('output')).toEqual(['0,1,3,4']);
  await page.getByLabelText('Include empty.txt').click();
  expect(texts('output')).toEqual(['1,3,4']);
});

it('loads only the files in sight, out of a thousand, and keeps the name of the top one in view', async () => {
  const source = served(...Array.from({ length: 1000 }, (_, n) => ({ ...longEdit(300), path: `file-${n}` })));
  await render(<DiffPreview {...source} />);
  await scrollToEnd('file-999.txt');
  await scrollToEnd('discount(250)');
  await expect.element(page.getByText('file-999.txt')).toBeInViewport();
  expect(new Set(source.loadRows.mock.calls.map(([query]) => query.path)).size).toBeLessThan(12);
});

it('shows the first 800 characters of a new file, and then the rest', async () => {
  await render(<DiffPreview {...served(newFile)} fill style={{ height: 2000 }} />);
  await expect.poll(() => texts('ins').join('\n')).toBe(newFile.after.slice(0, 800).replace(/\n$/, ''));
  await page
    .getByRole('button', {
      name: `${(newFile.after.length - 800).toLocaleString('en')} more characters, 40 lines`,
    })
    .click();
  await expect.poll(() => `${texts('ins').join('\n')}\n`).toBe(newFile.after);
});

it('opens a fold from either end, or wholly', async () => {
  await render(<DiffPreview {...served(longEdit(160))} fill style={{ height: 9000, width: 600 }} />);
  const numbers = () => texts('[data-cs-part=diff-new]').filter(Boolean).map(Number);
  const range = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, n) => from + n);
  await page.getByLabelText('Show the next 20 lines').click();
  await page.getByLabelText('Show the previous 20 lines').last().click();
  await expect.poll(numbers).toEqual([...range(48, 74), ...range(128, 154)]);
  await page.getByRole('button', { name: '53 unchanged lines' }).click();
  await expect.poll(numbers).toEqual(range(48, 154));
  expect(all('[data-cs-part=diff-heading]')).toHaveLength(2);
});

it('says when it is offline, and loads once the connection is back', async () => {
  const { files, loadRows } = served(userEdit);
  const client = createMemoryClient({
    handlers: { 'diff.rows': loadRows },
    connection: { status: 'offline' },
  });
  const onShown = vi.fn();
  await render(
    <CountersignProvider client={client}>
      <DiffPreview files={files} onShown={onShown} />
    </CountersignProvider>,
  );
  await expect.poll(() => texts('[role=alert]')[0]).toContain('offline');
  client.setConnection({ status: 'open' });
  await expect.poll(() => onShown.mock.calls).toEqual([['failed'], ['drawn']]);
  expect(texts('ins')).toContain('  id: string;');
});

it('follows texts that change', async () => {
  const { rerender } = await render(<DiffPreview path="a" before="one" after="two" />);
  await expect.poll(() => texts('ins')[0]).toContain('two');
  await rerender(<DiffPreview path="a" before="one" after="three" />);
  await expect.poll(() => texts('ins')[0]).toContain('three');
});

it('starts other files at their top', async () => {
  const { rerender } = await render(<DiffPreview {...served(longEdit(1000))} />);
  await scrollToEnd('discount(950)');
  await rerender(<DiffPreview {...served(longEdit(2000))} />);
  await expect.poll(() => texts('ins')[0]).toContain('discount(50)');
  expect(viewport().scrollTop).toBe(0);
});

it('renders on the server with no inline style', () => {
  const html = renderToString(<DiffPreview {...served(...Array(50).fill(userEdit))} />);
  expect(html).toContain('user.ts');
  expect(html).not.toContain('style=');
});

it('renders the rows of a first page on the server, and hydrates them', async () => {
  const view = <DiffPreview {...(await withFirstPage(served(longEdit(5000))))} />;
  const host = document.body.appendChild(document.createElement('div'));
  host.innerHTML = renderToString(view);
  expect(texts('ins', host)[0]).toContain('discount(50)');
  expect(all('[style]', host)).toEqual([]);

  const onRecoverableError = vi.fn();
  const root = hydrateRoot(host, view, { onRecoverableError });
  onTestFinished(() => {
    root.unmount();
    host.remove();
  });
  await scrollToEnd('discount(4950)');
  expect(onRecoverableError).not.toHaveBeenCalled();
});

it('shares the choice of hunks with full screen, whose keys stay inside it', async () => {
  const onKeyDown = vi.fn();
  await render(<Choosing {...served(userEdit)} onKeyDown={onKeyDown} />);
  await page.getByLabelText('Full screen').click();
  await page.getByRole('dialog').getByLabelText('Include change 2 of 3').click();
  await page.getByRole('button', { name: 'Side by side' }).click();
  await expect.poll(() => texts('table ins')).toContain('  id: string;');
  await userEvent.keyboard('y{Escape}');
  await expect.element(page.getByLabelText('Full screen')).toHaveFocus();
  expect(texts('output')).toEqual(['0,2']);
  expect(onKeyDown).not.toHaveBeenCalled();
});

it('numbers both sides rightly after an insertion, and piles up no styles', async () => {
  const { before, after } = longEdit(5000);
  await render(<SideBySideDiff {...served({ path: 'a', before, after: `one\ntwo\n${after}` })} />);
  await expect.poll(() => texts('table ins')).toContain('two');
  const styles = all('style[data-emotion]').length;
  await scrollToEnd('discount(4950)');
  const row = all('table ins').at(-1)?.closest('tr') as Element;
  expect(texts('[data-cs-part=diff-gutter]', row)).toEqual(['4951', '4953']);
  await expect.poll(() => all('style[data-emotion]').length).toBeLessThanOrEqual(styles);
});

it('stays unified in a shadow root, where the side-by-side view has no styles', async () => {
  const host = document.body.appendChild(document.createElement('div'));
  onTestFinished(() => host.remove());
  const shadow = host.attachShadow({ mode: 'open' });
  await render(<div>{createPortal(<SideBySideDiff {...served(userEdit)} />, shadow)}</div>);
  await page.getByLabelText('Full screen').click();
  await expect.poll(() => texts('[role=dialog] ins', shadow)).toContain('  id: string;');
  expect(all('table, [aria-pressed]', shadow)).toEqual([]);
});

it('names the root that a misplaced part needs', () => {
  expect(() => renderToString(<DiffPreview.Viewport />)).toThrow('DiffPreview.Root');
});
