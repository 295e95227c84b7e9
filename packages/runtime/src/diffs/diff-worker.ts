import { setImmediate } from 'node:timers/promises';
import { parentPort } from 'node:worker_threads';
import { compare, DiffPages, type Highlighter, lazyHighlighter } from '@countersign/diff';
import type { DiffLayout, DiffPage, DiffQuery } from '@countersign/protocol';
import { LRUCache } from 'lru-cache';
import { errorInfo } from '../countersign-error.ts';
import {
  applyToBytes,
  type Contents,
  decodeContents,
  encodingChange,
  type FileOutline,
  opaqueLayout,
  opaqueOutline,
  type Texts,
  textOutline,
} from './content-diff.ts';
import { runWithin } from './time-limit.ts';
import { warmUpSamples } from './warm-up-samples.ts';

type Compared = { texts: Texts; pages: DiffPages } | { layout: DiffLayout };

/** Roughly what a line costs in memory beyond its text, once it has been laid out. */
const bytesPerLine = 120;
const cacheBytes = 64 * 1024 * 1024;

const cache = new LRUCache<string, Compared>({
  max: 200,
  maxSize: cacheBytes,
  sizeCalculation(compared) {
    if ('layout' in compared) return 1;
    const { before, after } = compared.pages.comparison;
    const characters = compared.texts.before.text.length + compared.texts.after.text.length;
    // Even the largest file must fit, or each of its pages would compare it anew.
    return Math.min(cacheBytes, 1 + characters + bytesPerLine * (before.length + after.length));
  },
});

/** Milliseconds after which a slice of colouring is taken to be stuck. Questions wait behind it. */
const stuckAfter = 4000;

const highlighter: Highlighter = {
  ...lazyHighlighter(async () => (await import('@countersign/diff/server')).createServerHighlighter()),
  guard: (work) => runWithin(stuckAfter, work),
};

function compared(key: string, contents: Contents): Compared {
  let entry = cache.get(key);
  if (!entry) {
    const texts = decodeContents(contents);
    entry =
      typeof texts === 'string'
        ? { layout: opaqueLayout(texts, contents) }
        : { texts, pages: new DiffPages(compare(texts.before.text, texts.after.text)) };
    cache.set(key, entry);
  }
  return entry;
}

/** In slices, so that other jobs get their turn. */
async function colourFirstPage(pages: DiffPages, path: string): Promise<void> {
  while ((await pages.page({ path, patient: true }, highlighter)).rows.some((row) => row.uncoloured))
    await setImmediate();
}

/** `key` names the pair of contents. */
const jobs = {
  /** A grammar compiles its patterns as it first meets them, which is most of a cold start. */
  async warm(): Promise<void> {
    for (const [path, text] of Object.entries(warmUpSamples))
      await colourFirstPage(new DiffPages(compare('', text)), path);
  },

  outline(key: string, contents: Contents): FileOutline {
    const entry = compared(key, contents);
    return 'layout' in entry ? opaqueOutline : textOutline(entry.pages.comparison);
  },

  apply(key: string, contents: Contents, hunks: number[]): Uint8Array {
    const entry = compared(key, contents);
    if ('layout' in entry) throw new Error('Only a text has hunks to choose from.');
    return applyToBytes(entry.texts, entry.pages.comparison, hunks);
  },

  /** Undefined when the contents were left out, and are not at hand. */
  async page(key: string, query: DiffQuery, contents?: Contents): Promise<DiffPage | undefined> {
    const entry = contents ? compared(key, contents) : cache.get(key);
    if (!entry) return undefined;
    if ('layout' in entry) return { layout: entry.layout, rows: [] };
    const page = await entry.pages.page(query, highlighter);
    const encodings = encodingChange(entry.texts);
    return page.layout && encodings ? { ...page, layout: { ...page.layout, encodings } } : page;
  },
};

export type Jobs = typeof jobs;

parentPort?.on('message', async ({ id, job, input }: { id: number; job: keyof Jobs; input: unknown[] }) => {
  try {
    parentPort?.postMessage({ id, output: await Reflect.apply(jobs[job], undefined, input) });
  } catch (error) {
    parentPort?.postMessage({ id, error: errorInfo(error, 'diff-failed') });
  }
});
