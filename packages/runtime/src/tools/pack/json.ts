import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Node, parseTree, visit } from 'jsonc-parser';
import { z } from 'zod';
import { CountersignError, messageOf } from '../../countersign-error.ts';
import { say } from '../../phrase.ts';
import { defineTool } from '../define-tool.ts';
import { boundedText, purePlan } from './pure-tool.ts';

const maxDepth = 64;

function assertShallow(text: string): void {
  let depth = 0;
  function enter(): undefined {
    if (++depth > maxDepth) throw new Error(`It is nested more than ${maxDepth} levels deep`);
  }
  const leave = (): void => void depth--;
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
}

/** A tree of places in the text, and not values: those would round a 64-bit id and put numeric keys first. */
async function treeOf(text: string): Promise<Node> {
  try {
    // The tree's parser would forgive comments and mistakes.
    JSON.parse(text);
    assertShallow(text);
    await nextTurn();
    return parseTree(text) as Node;
  } catch (error) {
    throw new CountersignError('bad-json', `The JSON cannot be read. ${messageOf(error)}.`);
  }
}

function membersOf({ type, children = [] }: Node): Map<string, Node | undefined> {
  return new Map(
    children.map((child, index) =>
      type === 'array' ? [`${index}`, child] : [child.children?.[0]?.value, child.children?.[1]],
    ),
  );
}

function follow(root: Node, pointer: string): Node {
  return pointer
    .split('/')
    .slice(1)
    .map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce((node, key) => {
      const members = membersOf(node);
      const member = members.get(key);
      if (member) return member;
      const keys = [...members.keys().take(20)];
      const there = keys.length > 0 ? `Keys there include: ${keys.join(', ')}.` : 'It has no keys.';
      throw new CountersignError('not-found', `${pointer} leads to a value with no "${key}". ${there}`);
    }, root);
}

/** `newline` starts a line at the depth of the node. Without one, all is on one line. */
function write(text: string, { type, offset, length, children }: Node, newline: string): string {
  if (!children) return text.slice(offset, offset + length);
  if (type === 'property')
    return children.map((child) => write(text, child, newline)).join(newline ? ': ' : ':');
  const deeper = newline && `${newline}  `;
  const members = children.map((child) => deeper + write(text, child, deeper)).join(',');
  const inside = members && members + newline;
  return type === 'array' ? `[${inside}]` : `{${inside}}`;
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
  async execute({ input: { operation, text, pointer = '' } }) {
    const json = text.replace(/^\uFEFF/, '');
    const node = follow(await treeOf(json), pointer);
    await nextTurn();
    const result = write(json, node, operation === 'format' ? '\n' : '');
    return { text: result, data: { result } };
  },
});
