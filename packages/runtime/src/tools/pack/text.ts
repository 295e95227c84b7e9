import { z } from 'zod';
import { CountersignError } from '../../countersign-error.ts';
import { say } from '../../phrase.ts';
import { defineTool } from '../define-tool.ts';
import { boundedText, purePlan } from './pure-tool.ts';

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}

/** Changes the lines of a text, and keeps its kind of line ending and its last one. */
function onLines(change: (lines: string[]) => string[]): (text: string) => string {
  return (text) => {
    const ending = text.includes('\r\n') ? '\r\n' : '\n';
    return change(linesOf(text)).join(ending) + (text.endsWith('\n') ? ending : '');
  };
}

const operations = {
  count: (text) => ({
    characters: [...text].length,
    words: text.match(/\S+/g)?.length ?? 0,
    lines: linesOf(text).length,
    bytes: Buffer.byteLength(text),
  }),
  upper: (text) => text.toUpperCase(),
  lower: (text) => text.toLowerCase(),
  trim: (text) => text.trim(),
  sort_lines: onLines((lines) => lines.sort()),
  unique_lines: onLines((lines) => [...new Set(lines)]),
  base64_encode: (text) => Buffer.from(text).toString('base64'),
  base64_decode: (text) =>
    new TextDecoder('utf-8', { fatal: true }).decode(Buffer.from(atob(text), 'latin1')),
  url_encode: encodeURIComponent,
  url_decode: decodeURIComponent,
} satisfies Record<string, (text: string) => unknown>;

export const textTool = defineTool({
  name: 'text',
  description: 'Count, change the case of, sort, de-duplicate, encode or decode a text.',
  guide: 'Use it where the answer must be exact, as for counts and encodings.',
  input: z.strictObject({
    operation: z.enum(Object.keys(operations) as (keyof typeof operations)[]).describe('What to do'),
    text: boundedText.describe('The text'),
  }),
  output: z.object({ result: z.union([z.string(), z.record(z.string(), z.int())]) }),
  sideEffect: 'none',
  plan: (input) =>
    purePlan('text', say('pack.text', 'Text: {operation}', { operation: input.operation }), input),
  execute({ input: { operation, text } }) {
    try {
      const result = operations[operation](text);
      return { text: typeof result === 'string' ? result : JSON.stringify(result), data: { result } };
    } catch (cause) {
      throw new CountersignError(
        'bad-text',
        `The text is not valid input for ${operation}. Check its encoding.`,
        { cause },
      );
    }
  },
});
