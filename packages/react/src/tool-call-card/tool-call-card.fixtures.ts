import type { Because, Call, Decision, EndStatus, Result, RuleSource } from '@countersign/protocol';
import { edit, test } from '../approval-card/stories/calls.fixtures.ts';
import { waitingCall } from '../client/waiting-call.ts';

const at = Date.UTC(2026, 4, 12, 9, 30);

export const because = (key: string, text: string, more?: Partial<Because>): Because => ({
  step: 6,
  text,
  phrase: { key: `because.${key}`, values: {} },
  ...more,
});

export const byYou: Decision = { verdict: 'allow', by: { id: 'you' }, at };
export const byRule = (source: RuleSource): Decision => ({
  verdict: 'allow',
  because: because('allowRule', 'A rule allows “npm test *”.', {
    rule: { action: 'allow', command: 'npm test *' },
    source,
  }),
  at,
});
export const byStep = (key: string, text: string): Decision => ({
  verdict: 'allow',
  because: because(key, text),
  at,
});

export function ended(
  call: Call,
  status: EndStatus,
  result: Partial<Result> = {},
  more: Partial<Call> = {},
): Call {
  const ran = status !== 'denied' && status !== 'expired';
  const took = call.preview?.kind === 'command' ? 4200 : 12;
  const receipt = {
    id: 'r',
    callId: call.id,
    tool: call.tool,
    version: '1',
    status,
    startedAt: ran ? at : undefined,
    endedAt: at + took,
  };
  return {
    ...call,
    status,
    approval: undefined,
    decision: byYou,
    result: { status, text: '', receipt, ...result },
    ...more,
  };
}

export const failing = (message: string): Partial<Result> => ({
  error: { code: 'example', message, retryable: false },
});

export const testOutput = `> shop@1.4.0 test
> vitest run --coverage

 ✓ src/cart.test.ts (14 tests) 31ms
 ✓ src/models/user.test.ts (6 tests) 12ms
`;

export const running: Call = { ...test, status: 'running', approval: undefined, decision: byRule('session') };
export const passed = ended(test, 'done', {
  data: { exitCode: 0, output: `${testOutput}\n Tests  20 passed (20)\n` },
});
export const exited = ended(test, 'done', {
  data: {
    exitCode: 1,
    truncated: true,
    output: ` FAIL  src/refund.test.ts > rounds to cents\nAssertionError: expected 40.005 to be 40.01\n\n Tests  1 failed | 20 passed (21)\n`,
  },
});
export const edited = ended(edit, 'done', { text: 'Edited src/models/user.ts.' }, { undo: 'available' });

function looked(tool: string, summary: string, input: unknown, result: Partial<Result>): Call {
  return ended(waitingCall({ tool, summary, input }), 'done', result, {
    decision: byStep('looks', 'It only looks.'),
  });
}

export const read = looked(
  'read_file',
  'Read package.json',
  { path: 'package.json' },
  {
    text: '1\t{\n2\t  "name": "shop",\n3\t  "version": "1.4.0"\n4\t}',
  },
);
export const searched = looked(
  'search_codebase',
  'Search for findUser',
  { pattern: 'findUser', context: 1 },
  {
    data: {
      hidden: 2,
      truncated: false,
      matches: [
        {
          path: 'src/models/user.ts',
          line: 15,
          text: 'export async function findUser(id: string): Promise<User | undefined> {',
        },
        { path: 'src/models/user.ts', line: 16, text: '  const known = cache.get(id);', context: true },
        { path: 'src/routes/account.ts', line: 3, text: "import { findUser } from '../models/user.ts';" },
        { path: 'src/routes/account.ts', line: 128, text: '  const user = await findUser(session.userId);' },
      ],
    },
  },
);
export const listed = looked(
  'list_directory',
  'List src',
  { path: 'src' },
  {
    data: {
      entries: [
        { path: 'models', type: 'folder' },
        { path: 'routes', type: 'folder' },
        { path: 'cart.ts', type: 'file' },
        { path: 'db.ts', type: 'file' },
      ],
    },
  },
);
export const found = looked(
  'find_files',
  'Find **/*.test.ts',
  { pattern: '**/*.test.ts' },
  {
    data: { files: Array.from({ length: 130 }, (_, n) => `src/case-${n + 1}.test.ts`), truncated: true },
  },
);
export const webSearched = looked(
  'web_search',
  'Search the web for rounding money',
  { query: 'rounding money' },
  {
    data: {
      results: [
        {
          title: 'Rounding half to even',
          url: 'https://docs.example.com/rounding',
          snippet: 'Why sums of rounded amounts drift, and how to stop them.',
        },
        {
          title: 'Store money as integers',
          url: 'https://blog.example.org/cents',
          snippet: 'Keep cents, and format only at the edge.',
        },
      ],
    },
  },
);
const query = 'select id, customer, total, note from refunds limit 3';
const select = waitingCall({
  tool: 'query_database',
  summary: 'Query shop',
  input: { query },
  preview: { kind: 'sql', query, database: 'shop', writable: false },
});
export const queried = ended(select, 'done', {
  data: {
    columns: ['id', 'customer', 'total', 'note'],
    rows: [
      [1041, 'Harbour Books', 40, 'Damaged in transit'],
      [1042, 'Linden Café', 1280.5, null],
      [1047, 'North Cycles', 9.99, 'Charged twice'],
    ],
    truncated: false,
  },
});

function chart(): string {
  const canvas = Object.assign(document.createElement('canvas'), { width: 320, height: 140 });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.fillStyle = '#5b82ec';
  for (const [index, height] of [40, 64, 52, 88, 76, 112].entries())
    pen.fillRect(20 + index * 48, 128 - height, 36, height);
  return canvas.toDataURL().replace(/.*,/, '');
}
export const viewed = looked(
  'view_image',
  'View docs/sales.png',
  { path: 'docs/sales.png' },
  {
    images: [{ mediaType: 'image/png', data: chart() }],
  },
);
