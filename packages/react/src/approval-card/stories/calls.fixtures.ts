import { type TextChange, TextDiffs } from '@countersign/diff/texts';
import type { Approval, ApprovalTerms, Call, Choice, Preview, Rule, Trial } from '@countersign/protocol';
import { approvalOf } from '@countersign/protocol/view';
import {
  createMemoryClient,
  type MemoryClient,
  type MemoryClientOptions,
} from '../../client/memory-client.ts';
import { type WaitingCallFields, waitingCall } from '../../client/waiting-call.ts';
import { deletedFile, newFile, renamedFile, userEdit } from '../../diff-preview/diff-preview.fixtures.ts';
import type { LoadRows } from '../../diff-preview/index.ts';

const diffs = new TextDiffs();
export const loadRows: LoadRows = (query) => diffs.rows(query);

export function clientWith(calls: Call[], options: MemoryClientOptions = {}): MemoryClient {
  return createMemoryClient({ calls, ...options, handlers: { 'diff.rows': loadRows, ...options.handlers } });
}

export function questionOf(call: Call): Approval {
  const approval = approvalOf(call);
  if (!approval) throw new Error(`The call ${call.id} is not waiting.`);
  return approval;
}

export function withTerms(call: Call, terms: Partial<ApprovalTerms>): Call {
  return waitingCall({ ...call, approval: { ...call.approval, ...terms } });
}

const denials: Choice[] = [{ decision: 'deny' }, { decision: 'deny', stop: true }];

/** What the runtime offers for a call that these rules would cover. */
function choicesFor(tool: string, targets: Omit<Rule, 'action'>[]): Choice[] {
  const rules = (action: Rule['action']): Rule[] => targets.map((target) => ({ action, ...target }));
  const remembering = (['session', 'workspace', 'always'] as const).flatMap((scope): Choice[] => [
    { decision: 'allow', remember: { scope, match: 'similar' }, rules: rules('allow') },
    {
      decision: 'allow',
      remember: { scope, match: 'tool' },
      rules: [{ action: 'allow', tool }],
      confirm: scope !== 'session' && /file|command|patch/.test(tool),
    },
  ]);
  return [
    { decision: 'allow' },
    ...remembering,
    { decision: 'allow', remember: { scope: 'session', match: 'everything' }, confirm: true },
    ...denials,
    { decision: 'deny', remember: { scope: 'session', match: 'similar' }, rules: rules('deny') },
  ];
}

interface Example extends WaitingCallFields {
  tool: string;
  why: string;
  similar?: Omit<Rule, 'action'>[];
}

function example({ why, similar, approval, ...fields }: Example): Call {
  const { preview } = fields;
  return waitingCall({
    ...fields,
    approval: {
      because: { step: 8, text: why, phrase: { key: 'because.example', values: {} } },
      choices: similar ? choicesFor(fields.tool, similar) : [{ decision: 'allow' }, ...denials],
      accepts: {
        reason: true,
        input: true,
        hunks: preview?.kind === 'diff',
        trial: preview?.kind === 'command' && preview.sandboxed,
      },
      ...approval,
    },
  });
}

function change(tool: string, summary: string, changes: TextChange[], more?: Partial<Example>): Call {
  const path = changes[0]?.path ?? '';
  return example({
    tool,
    summary,
    input: { path, content: changes[0]?.after },
    preview: { kind: 'diff', files: changes.map((text) => diffs.add(text)) },
    why: `No rule allows changing ${path}.`,
    similar: [{ path: '**', access: 'write' }],
    ...more,
  });
}

function run(
  command: string,
  preview: Partial<Extract<Preview, { kind: 'command' }>>,
  more: Partial<Example>,
): Call {
  return example({
    tool: 'run_command',
    summary: `Run ${command}`,
    input: { command },
    preview: { kind: 'command', command, workdir: '.', sandboxed: true, parts: [], ...preview },
    why: `No rule allows running ${command.split(' ')[0]}.`,
    ...more,
  });
}

export const edit = change('edit_file', `Edit ${userEdit.path}`, [userEdit], {
  phrase: { key: 'file.edit', values: { path: userEdit.path } },
});
export const create = change('write_file', `Create ${newFile.path}`, [newFile]);
export const patch = change('apply_patch', 'Change 2 files', [renamedFile, deletedFile]);

export const test = run(
  'npm test -- --coverage',
  {
    parts: [
      {
        text: 'npm test -- --coverage',
        explanation: 'Runs the project’s test script',
        phrase: { key: 'explain.example', values: {} },
        verdict: 'ask',
      },
    ],
  },
  {
    similar: [{ command: 'npm test *' }],
    phrase: { key: 'command.run', values: { command: 'npm test -- --coverage' } },
  },
);

export const commit = run(
  'git status --short && npm run build && git commit -am "Cache users"',
  {
    workdir: 'packages/api',
    parts: [
      { text: 'git status --short', explanation: 'Lists changed files', verdict: 'allow' },
      { text: 'npm run build', explanation: 'Runs the project’s build script', verdict: 'ask' },
      { text: 'git commit -am "Cache users"', explanation: 'Records a commit', verdict: 'ask' },
    ],
  },
  {
    why: 'No rule allows running npm.',
    similar: [{ command: 'npm run build *' }, { command: 'git commit *' }],
  },
);

export const forcePush = run(
  'git push --force origin main',
  {
    sandboxed: false,
    network: true,
    parts: [
      { text: 'git push --force origin main', explanation: 'Overwrites the remote branch', verdict: 'ask' },
    ],
  },
  { risk: 'high', similar: [{ command: 'git push --force origin main' }] },
);

export const format = run(
  'npx biome format --write src',
  {
    parts: [
      { text: 'npx biome format --write src', explanation: 'Runs a package’s program', verdict: 'ask' },
    ],
  },
  { similar: [{ command: 'npx biome *' }] },
);

export const trial: Trial = {
  id: 'trial-1',
  output: 'Formatted 48 files in 31ms. Fixed 1 file.\n',
  exitCode: 0,
  files: [diffs.add(userEdit)],
};

const script = Array.from({ length: 60 }, (_, n) => `cp -n assets/icon-${n}.svg public/icons/`).join('\n');
export const longScript = run(
  script,
  {
    background: true,
    parts: script.split('\n').map((text) => ({ text, explanation: 'Copies files', verdict: 'ask' })),
  },
  { summary: 'Run cp -n assets/icon-0.svg public/icons/ …', similar: [{ command: 'cp *' }] },
);

export const disguised = run(
  'cat notes\u202Etxt.sh\u200B <img src=x onerror=alert(1)>\r echo safe',
  {},
  { why: 'The command cannot be read as Bash, so what it does is not known.' },
);

const url = 'https://docs.example.com/guides/caching?version=4#eviction';
export const site = example({
  tool: 'web_fetch',
  summary: 'Fetch a page from docs.example.com',
  input: { url },
  preview: { kind: 'site', url, host: 'docs.example.com' },
  why: 'No rule allows reaching docs.example.com.',
  similar: [{ host: 'docs.example.com' }],
  risk: 'low',
});

const query =
  "update orders\n   set status = 'cancelled'\n where paid_at is null\n   and created_at < now() - interval '30 days'";
export const sql = example({
  tool: 'query_database',
  summary: 'Run a statement that may change shop',
  input: { connection_id: 'shop', query },
  preview: { kind: 'sql', database: 'shop', query, writable: true },
  why: 'No rule allows query_database.',
});

const issue = {
  title: 'Cached users outlive a password change',
  body: 'A user stays in the cache for a minute.\nAn old session can be used until then.',
  labels: ['security', 'api'],
  priority: 2,
};
export const fields = example({
  tool: 'mcp:tracker:create_issue',
  summary: 'Use create_issue of tracker',
  input: issue,
  preview: { kind: 'fields', fields: issue, hints: ['not destructive', 'open world'] },
  why: 'No rule allows mcp:tracker:create_issue.',
  similar: [{ tool: 'mcp:tracker:create_issue' }],
});

export const plan = example({
  tool: 'update_plan',
  summary: 'Leave plan mode and carry out this plan',
  preview: {
    kind: 'steps',
    steps: [
      { step: 'Find where users are looked up', status: 'completed' },
      {
        step: 'Keep each user for a minute, and drop the entry when its password changes',
        status: 'pending',
      },
      { step: 'Add tests for expiry', status: 'pending' },
    ],
  },
  why: 'This always needs a person’s answer.',
});

export const click = example({
  tool: 'desktop_click',
  summary: 'Click at 1280, 360',
  input: { x: 1280, y: 360 },
  preview: { kind: 'screen', x: 1280, y: 360, width: 1920, height: 1080 },
  why: 'No rule allows desktop_click.',
  similar: [{ tool: 'desktop_click' }],
});

export const delegated = waitingCall({
  ...withTerms(test, {
    choices: [
      { decision: 'allow' },
      {
        decision: 'allow',
        remember: { scope: 'run', match: 'similar' },
        rules: [{ action: 'allow', command: 'npm test *' }],
      },
      ...denials,
    ],
  }),
  subagent: { name: 'review', runId: 'run-1' },
});

export const refund = example({
  tool: 'refund_order',
  summary: 'Refund order 10482',
  input: { order: '10482', amount: 84.5, note: 'Arrived damaged' },
  why: 'Refunds always need a person’s answer.',
});
