import { TextDiffs } from '@countersign/diff/texts';
import type { DiffLayout } from '@countersign/protocol';
import type { Meta, StoryObj } from '@storybook/react-vite';
import { type ReactNode, useState } from 'react';
import { expect, fn, waitFor, within } from 'storybook/test';
import { createMemoryClient } from '../client/memory-client.ts';
import { CountersignProvider } from '../provider/provider.tsx';
import { StringsProvider } from '../strings/strings.tsx';
import {
  deletedFile,
  longEdit,
  minifiedEdit,
  newFile,
  renamedFile,
  userEdit,
} from './diff-preview.fixtures.ts';
import { CodeView, DiffPreview, type DiffPreviewProps, SideBySideDiff } from './index.ts';

const meta = {
  title: 'DiffPreview',
  component: DiffPreview,
  args: userEdit,
} satisfies Meta<typeof DiffPreview>;
export default meta;

type Story = StoryObj<DiffPreviewProps>;

/** Waits until some element matches, and gives the text of all that do. */
function shown(root: Element, selector: string): Promise<string[]> {
  return waitFor(() => {
    const texts = Array.from(root.querySelectorAll(selector), (element) => element.textContent);
    if (texts.length === 0) throw new Error(`Nothing matches ${selector}.`);
    return texts;
  });
}

function Choosing(props: DiffPreviewProps): ReactNode {
  const [hunks, setHunks] = useState(props.hunks);
  const onHunksChange = (chosen: number[]): void => {
    setHunks(chosen);
    props.onHunksChange?.(chosen);
  };
  return <DiffPreview {...props} hunks={hunks} onHunksChange={onHunksChange} />;
}

/** Given `before` and `after`, it needs no provider and no server. */
export const FromTwoTexts: Story = {
  async play({ canvas, canvasElement }) {
    await expect(await shown(canvasElement, 'ins mark [data-syntax]')).toContain('string');
    await expect(canvas.getByRole('img', { name: '2 removed, 4 added' })).toHaveTextContent('−2 / +4');
  },
};

/** Given `files` from the runtime, it asks the provider's client for the rows in sight. */
export const Connected: Story = {
  render: function Render() {
    const [{ client, files }] = useState(() => {
      const diffs = new TextDiffs();
      const handlers = { 'diff.rows': diffs.rows.bind(diffs) };
      return { client: createMemoryClient({ handlers }), files: [diffs.add(renamedFile)] };
    });
    return (
      <CountersignProvider client={client}>
        <DiffPreview files={files} />
      </CountersignProvider>
    );
  },
  async play({ canvas, canvasElement }) {
    await expect(await shown(canvasElement, 'ins')).toEqual(['  color: var(--text);']);
    await expect(canvas.getByText('Renamed')).toBeVisible();
  },
};

export const ChoosingHunks: Story = {
  args: { onHunksChange: fn() },
  render: (args) => <Choosing {...args} />,
  async play({ args, canvas, userEvent }) {
    await userEvent.click(await canvas.findByRole('checkbox', { name: 'Include change 2 of 3' }));
    await expect(args.onHunksChange).toHaveBeenLastCalledWith([0, 2]);
  },
};

export const SeveralFiles: Story = {
  args: { changes: [renamedFile, deletedFile, userEdit, newFile], hunks: [0, 2, 4, 5], onHunksChange: fn() },
  render: (args) => <Choosing {...args} />,
  async play({ canvas, userEvent }) {
    const box = await canvas.findByRole('checkbox', { name: 'Include src/models/user.ts' });
    await expect(box).toBePartiallyChecked();
    await userEvent.click(canvas.getByRole('button', { name: 'config/legacy.json' }));
    await expect(canvas.queryByText(/verbose/)).toBeNull();
  },
};

/** A new file shows its first 800 characters until it is expanded. */
export const NewFile: Story = {
  args: newFile,
  async play({ canvas }) {
    await canvas.findByRole('button', { name: /^[\d,]+ more characters, \d+ lines$/ });
  },
};

export const DeletedFile: Story = {
  args: deletedFile,
  async play({ canvasElement }) {
    await expect(await shown(canvasElement, 'del')).toHaveLength(4);
  },
};

export const ExpandedContext: Story = {
  args: longEdit(300),
  async play({ canvas, userEvent }) {
    const [up] = await canvas.findAllByLabelText('Show the previous 20 lines');
    await userEvent.click(up as HTMLElement);
    await canvas.findByRole('button', { name: '27 unchanged lines' });
  },
};

/** Only the rows in sight exist. `j` and `k` jump between hunks. */
export const FiftyThousandLines: Story = {
  render: function Render() {
    const [change] = useState(() => longEdit(50_000));
    return <DiffPreview {...change} />;
  },
  async play({ canvasElement }) {
    await expect((await shown(canvasElement, '[data-cs-part=diff-row]')).length).toBeLessThan(60);
  },
};

/** The unchanged stretches of a very long line are folded. */
export const MinifiedLine: Story = {
  args: minifiedEdit,
  async play({ canvas }) {
    await canvas.findAllByRole('button', { name: 'Unchanged part of the line' });
  },
};

export const LineEndings: Story = {
  args: { path: 'notes.txt', before: 'one\r\ntwo\r\nthree\r\nfour\r\n', after: 'one\r\ntwo\nthree\r\nfour' },
  async play({ canvasElement }) {
    const endings = await shown(canvasElement, '[data-cs-part=diff-ending]');
    await expect(endings).toEqual(['CRLF', 'LF', 'No newline at end']);
  },
};

export const HiddenCharacters: Story = {
  args: {
    path: 'src/<b>access\u202esj.txt',
    before: 'if (role === "admin") {\n  grant();\n}\n',
    after:
      'if (role === "admin\u202e \u2066// check\u2069") {\n  grant\u200b(); // <img src=x> \u001b[2K\n}\n',
  },
  async play({ canvasElement }) {
    await expect(await shown(canvasElement, 'ins .cs-invisible')).toContain('U+202E');
    await expect(canvasElement.querySelector('img')).toBeNull();
  },
};

const blank: DiffLayout = { added: 0, removed: 0, lines: 0, sections: [] };
const unchanged: DiffLayout = { ...blank, lines: 1, sections: [{ rows: 12, folded: 12 }] };
const layouts: Record<string, DiffLayout> = {
  'public/logo.png': { ...blank, opaque: 'binary', sizes: [2048, 3190] },
  'scripts/deploy.sh': unchanged,
  'data/export.csv': { ...unchanged, encodings: ['UTF-8 BOM', 'UTF-8'] },
  'src/__init__.py': blank,
};

export const ChangesWithoutRows: Story = {
  args: {
    files: [
      { path: 'public/logo.png', status: 'modified', before: 'a', after: 'b' },
      {
        path: 'scripts/deploy.sh',
        status: 'modified',
        before: 'c',
        after: 'c',
        oldMode: 0o100644,
        newMode: 0o100755,
      },
      { path: 'data/export.csv', status: 'modified', before: 'd', after: 'e' },
      { path: 'src/__init__.py', status: 'added', before: null, after: 'f' },
    ],
    loadRows: async ({ path }) => ({ layout: layouts[path], rows: [] }),
  },
  async play({ canvas }) {
    for (const note of [
      /Binary file: 2048 → 3190 bytes/,
      /100644 → 100755/,
      /UTF-8 BOM → UTF-8/,
      /Empty file/,
    ]) {
      await canvas.findByText(note);
    }
  },
};

const unreachable: DiffPreviewProps['files'] = [
  { path: 'src/user.ts', status: 'modified', before: 'a', after: 'b' },
];

export const Loading: Story = {
  args: { files: unreachable, loadRows: () => new Promise(() => {}) },
  async play({ canvas }) {
    await waitFor(() => expect(canvas.getByText('Loading…')).toBeVisible());
  },
};

export const Failed: Story = {
  args: { files: unreachable, loadRows: fn(() => Promise.reject(new Error('The client is offline.'))) },
  async play({ args, canvas, userEvent }) {
    await userEvent.click(await canvas.findByRole('button', { name: 'Try again' }));
    await expect(await canvas.findByRole('alert')).toHaveTextContent('The client is offline.');
    await expect(args.loadRows).toHaveBeenCalledTimes(2);
  },
};

export const WithoutHeader: Story = {
  args: { header: false },
  async play({ canvas, canvasElement }) {
    await shown(canvasElement, 'ins');
    await expect(canvas.queryByText('user.ts')).toBeNull();
  },
};

export const FullScreen: Story = {
  async play({ canvas, userEvent }) {
    await userEvent.click(canvas.getByRole('button', { name: 'Full screen' }));
    const dialog = await within(document.body).findByRole('dialog');
    await expect(await shown(dialog, 'ins mark')).toContain('string');
  },
};

/** Under 400 px, in a shadow root, and under a strict CSP with no nonce, it stays unified. */
export const SideBySide: Story = {
  parameters: { wide: true },
  render: (args) => <SideBySideDiff {...args} />,
  async play({ canvasElement }) {
    await expect(await shown(canvasElement, 'del mark [data-syntax]')).toContain('number');
  },
};

/** `CodeView` draws one text with the same rows. */
export const OneText: Story = {
  render: () => <CodeView path={userEdit.path} text={userEdit.after} />,
  async play({ canvasElement }) {
    await expect(await shown(canvasElement, '[data-syntax=keyword]')).toContain('import');
  },
};

const arabic = {
  'diffPreview.renamed': 'أُعيدت تسميته',
  'diffPreview.fullScreen': 'ملء الشاشة',
  'diffPreview.folded': 'أسطر لم تتغير: {count}',
};

/** The frame follows the page, and the code stays left-to-right. */
export const RightToLeft: Story = {
  args: { changes: [{ ...userEdit, oldPath: 'src/user.ts' }] },
  render: (args) => (
    <StringsProvider strings={arabic}>
      <DiffPreview {...args} dir="rtl" lang="ar" />
    </StringsProvider>
  ),
  async play({ canvas, canvasElement }) {
    await shown(canvasElement, 'ins');
    await expect(getComputedStyle(canvas.getByRole('group')).direction).toBe('ltr');
  },
};

/** The parts carry no class. Their insides are named by `data-cs-part`, `data-kind` and `data-syntax`. */
export const FromParts: Story = {
  render: () => (
    <DiffPreview.Root {...renamedFile} className="own-diff">
      <style>{`
        .own-diff { border-radius: 12px; padding: 16px; background: #221c35; color: #f2eefc; font: 13px/20px monospace }
        .own-diff header { display: flex; justify-content: space-between; gap: 12px; margin-bottom: 12px }
        .own-diff section { max-height: 240px; overflow: auto }
        .own-diff :is([data-cs-part=diff-old], [data-cs-part=diff-new], [data-cs-part=diff-bar], [data-cs-part=diff-status]) { display: none }
        .own-diff [data-cs-part=diff-sign] { display: inline-block; width: 2ch }
        .own-diff [data-cs-part=diff-code] { white-space: pre-wrap; text-decoration: none }
        .own-diff [data-kind=added] { color: #8ff0c8 }
        .own-diff [data-kind=removed] { color: #ffa8c5 }
        .own-diff mark { background: none; color: inherit; text-decoration: underline wavy }
      `}</style>
      <header>
        <DiffPreview.Title />
        <DiffPreview.Counts style={{ whiteSpace: 'nowrap' }} />
      </header>
      <DiffPreview.Viewport />
    </DiffPreview.Root>
  ),
  async play({ canvasElement }) {
    await expect(await shown(canvasElement, 'del')).toEqual(['  color: #333;']);
  },
};
