import { z } from 'zod';
import { CountersignError, messageOf } from '../../countersign-error.ts';
import { say } from '../../phrase.ts';
import { defineTool } from '../define-tool.ts';
import { boundedText, purePlan } from './pure-tool.ts';

const maxDepth = 64;

/** Node has these; TypeScript's library does not describe them yet. */
const exactJson = JSON as unknown as {
  parse(text: string, revive: (key: string, value: unknown, context: { source: string }) => unknown): unknown;
  rawJSON(source: string): unknown;
  isRawJSON(value: unknown): boolean;
};

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !exactJson.isRawJSON(value);
}

function assertShallow(value: unknown, depth = 1): void {
  if (!isContainer(value)) return;
  if (depth > maxDepth) throw new Error(`It is nested more than ${maxDepth} levels deep`);
  for (const child of Object.values(value)) assertShallow(child, depth + 1);
}

/** Numbers keep their digits, so that a 64-bit id is not rounded. */
function parseExactly(text: string): unknown {
  try {
    assertShallow(JSON.parse(text));
    return exactJson.parse(text, (_key, value, { source }) =>
      typeof value === 'number' && String(value) !== source ? exactJson.rawJSON(source) : value,
    );
  } catch (error) {
    throw new CountersignError('bad-json', `The JSON cannot be read. ${messageOf(error)}.`);
  }
}

function follow(root: unknown, pointer: string): unknown {
  return pointer
    .split('/')
    .slice(1)
    .map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce((value, key) => {
      const keys = isContainer(value) ? Object.keys(value) : [];
      if (isContainer(value) && keys.includes(key)) return value[key];
      const there =
        keys.length > 0 ? `Keys there include: ${keys.slice(0, 20).join(', ')}.` : 'It has no keys.';
      throw new CountersignError('not-found', `${pointer} leads to a value with no "${key}". ${there}`);
    }, root);
}

export const jsonTool = defineTool({
  name: 'json',
  description: 'Check, format or minify JSON, or pick one value out of it. Numbers keep all their digits.',
  guide:
    'Invalid JSON is an error that says what is wrong. Use `pointer`, such as /items/0/id, to pick a value.',
  input: z.strictObject({
    operation: z.enum(['format', 'minify']).default('format').describe('How to write the result'),
    text: boundedText.describe('The JSON'),
    pointer: z
      .string()
      .max(1000)
      .regex(/^(\/|$)/, 'A pointer starts with /')
      .optional()
      .describe('A JSON Pointer to the value to give'),
  }),
  output: z.object({ result: z.string() }),
  sideEffect: 'none',
  plan: (input) =>
    purePlan('json', say('pack.json', 'JSON: {operation}', { operation: input.operation }), input),
  execute({ input: { operation, text, pointer = '' } }) {
    const value = follow(parseExactly(text.replace(/^\uFEFF/, '')), pointer);
    const result = JSON.stringify(value, null, operation === 'format' ? 2 : 0);
    return { text: result, data: { result } };
  },
});
