import { defineTool, type Effect } from '@countersign/runtime';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { allow, anyCommand, ask, deny, edits, project, readOnly } from './permissions-fixture.ts';

type Options = Parameters<typeof project>[0];
type Call = [tool: string, input: unknown];

const reading = (path: string): Call => ['read_file', { path }];
const writing = (path: string): Call => ['write_file', { path, content: '' }];
const running = (command: string, more = {}): Call => ['run_command', { command, ...more }];
const fetching = (host: string): Call => ['web_fetch', { url: `https://${host}/` }];

const tool = (
  name: string,
  more: { sideEffect?: 'none' | 'read' | 'write'; fingerprint?: string } = {},
  effects?: Effect[],
) =>
  defineTool({
    name,
    description: name,
    input: z.object({}),
    plan: () => ({ summary: name, effects }),
    execute: () => '',
    ...more,
  });

const tools = [
  tool('lookup', { sideEffect: 'read' }),
  tool('save', { sideEffect: 'write' }),
  tool('mcp:tracker:create', { fingerprint: 'new' }),
  tool('sign_off', {}, [{ kind: 'custom', name: 'sign-off', alwaysAsk: true }]),
  tool('lift', {}, [{ kind: 'custom', name: 'network', escalation: true }]),
];
const full = { mode: 'full-access' } as const;

test.for<[string, Options, Call, string]>([
  [
    'the data folder',
    { ...full, rules: [allow({ path: '/**' })] },
    reading('../data/countersign.db'),
    'deny 1',
  ],
  ['the data folder, by a command', full, running('cat ../data/*'), 'deny 1'],
  ['the data folder, by recursion', { ...full, outsideReads: 'allow' }, running('grep -r x ..'), 'deny 1'],
  [
    'a file tool outside, whatever is allowed',
    { rules: [allow({ path: '/**' })] },
    writing('../outside/n'),
    'deny 1',
  ],
  ['a file tool in a writable root', { writableRoots: ['../outside'] }, writing('../outside/n'), 'ask 8'],
  [
    'the same with a rule',
    { writableRoots: ['../outside'], rules: [allow({ tool: 'write_file' })] },
    writing('out/n'),
    'allow 6',
  ],
  ['a private address', { rules: [allow({ host: '*' })] }, fetching('127.0.0.1'), 'deny 1'],
  ['a command in plan mode', { mode: 'plan', rules: [anyCommand] }, running('make'), 'deny 1'],
  ['a redirection in plan mode', { mode: 'plan', rules: [readOnly, edits] }, running('ls > x'), 'deny 1'],
  ['a read-only command in plan mode', { mode: 'plan', rules: [readOnly] }, running('git status'), 'allow 6'],
  ['reading in plan mode', { mode: 'plan' }, reading('README.md'), 'allow 7'],
  ['a deny on the path as written', { rules: [deny({ path: 'out/**' })] }, reading('out/x.txt'), 'deny 2'],
  [
    'a deny on a folder by name',
    { rules: [deny({ path: 'private' })] },
    reading('private/notes.txt'),
    'deny 2',
  ],
  [
    'a deny above the workspace',
    { rules: [deny({ path: '../outside/*.{txt,md}' })] },
    reading('out/x.txt'),
    'deny 2',
  ],
  [
    'a deny on writing only',
    { rules: [deny({ path: 'src/**', access: 'write' })] },
    reading('src/a.ts'),
    'allow 7',
  ],
  ['a deny on a whole tool', { rules: [deny({ tool: 'read_*' })] }, reading('README.md'), 'deny 2'],
  [
    'a deny narrowed to another tool',
    { rules: [deny({ tool: 'view_image', path: '**' })] },
    reading('README.md'),
    'allow 7',
  ],
  [
    'parentheses in a pattern',
    { rules: [deny({ path: 'app/(auth)/**' })] },
    writing('app/(auth)/a.ts'),
    'deny 2',
  ],
  [
    'a line break in a name',
    { rules: [deny({ path: 'private/**/*.txt' })] },
    writing('private/a\nb/c\n.txt'),
    'deny 2',
  ],
  [
    'an ask rule under full access',
    { ...full, rules: [ask({ tool: 'mcp:tracker:*' })] },
    ['mcp:tracker:create', {}],
    'ask 3',
  ],
  ['an ask rule on reading', { rules: [ask({ path: 'src/**' })] }, reading('src/a.ts'), 'ask 3'],
  [
    'an effect that always asks',
    { ...full, rules: [allow({ effect: 'sign-off' })] },
    ['sign_off', {}],
    'ask 3',
  ],
  ['the same in plan mode', { mode: 'plan' }, ['sign_off', {}], 'ask 3'],
  ['a secret under full access', full, reading('.env'), 'ask 4'],
  ['a secret behind a link', { rules: [allow({ path: 'settings' })] }, reading('settings'), 'ask 4'],
  [
    'a secret that is named for reading only',
    { rules: [edits, allow({ path: '.env', access: 'read' })] },
    writing('.env'),
    'ask 4',
  ],
  [
    'a hook that is named',
    { rules: [allow({ path: '.husky/pre-push' })] },
    writing('.husky/pre-push'),
    'allow 6',
  ],
  ['reading in .git', {}, reading('.git/config'), 'allow 7'],
  ['outside under full access', full, reading('../outside/x.txt'), 'ask 5'],
  [
    'outside with a relative rule',
    { rules: [allow({ path: '**' }), allow({ path: '../outside/**' })] },
    reading('out/x.txt'),
    'ask 5',
  ],
  [
    'outside with an absolute rule',
    { rules: [allow({ path: '/**/outside/*' })] },
    reading('out/x.txt'),
    'allow 6',
  ],
  ['outside, turned on', { outsideReads: 'allow' }, reading('out/x.txt'), 'allow 5'],
  ['a secret outside, turned on', { outsideReads: 'allow' }, reading('out/.netrc'), 'ask 4'],
  ['a secret outside, turned off', { outsideReads: 'deny' }, reading('out/.netrc'), 'deny 5'],
  ['a command writing outside', { ...full, outsideReads: 'allow' }, running('touch out/n'), 'ask 5'],
  [
    'the same with an absolute rule',
    { rules: [anyCommand, allow({ path: '/**/outside/*' })] },
    running('touch out/n'),
    'allow 6',
  ],
  ['wildcards and dot files', { rules: [allow({ path: 'src/**/*' })] }, writing('src/.a/.b'), 'allow 6'],
  [
    'an array of words',
    { rules: [allow({ command: ['say', 'a b', '*'] })] },
    running('say "a b" c'),
    'allow 6',
  ],
  ['a subdomain', { rules: [allow({ host: '*.Docs.test' })] }, fetching('a.b.docs.test.'), 'allow 6'],
  [
    'a name that only ends alike',
    { rules: [allow({ host: '*.docs.test' })] },
    fetching('mydocs.test'),
    'ask 8',
  ],
  ['a name outside ASCII', { rules: [deny({ host: 'bücher.test' })] }, fetching('bücher.test'), 'deny 2'],
  ['web search', {}, ['web_search', { query: 'a' }], 'allow 7'],
  ['viewing memory', {}, ['memory_view', {}], 'allow 7'],
  ['saving memory, with edits allowed', { rules: [edits] }, ['memory_append', { note: 'a' }], 'ask 8'],
  ["a host's tool that reads", {}, ['lookup', {}], 'allow 7'],
  ["a host's tool that writes", {}, ['save', {}], 'ask 8'],
  [
    'a rule on a definition',
    { rules: [allow({ tool: 'mcp:*', definition: 'new' })] },
    ['mcp:tracker:create', {}],
    'allow 6',
  ],
  [
    'a definition that has changed',
    { rules: [allow({ tool: 'mcp:*', definition: 'old' })] },
    ['mcp:tracker:create', {}],
    'ask 8',
  ],
  ['an escalation under a whole-tool rule', { rules: [allow({ tool: 'lift' })] }, ['lift', {}], 'ask 8'],
  [
    'an escalation that is named',
    { rules: [allow({ tool: 'lift', effect: 'network' })] },
    ['lift', {}],
    'allow 6',
  ],
  ['a secret with nobody there', { unattended: true }, reading('.env'), 'deny 4'],
])('%s', async ([, options, call, expected]) => {
  const { session } = await project({ ...options, tools });
  const { verdict, because } = await session.check(...call);
  expect(`${verdict} ${because.step}`, because.text).toBe(expected);
  expect(because.phrase.key).not.toBe('because.invalid');
});

test('the tables of protected files', async () => {
  const { session } = await project({ rules: [edits] });
  const steps = (paths: string[]) =>
    Promise.all(paths.map(async (path) => (await session.check(...writing(path))).because.step));
  const guarded = [
    'a/.env.local',
    '.ENV',
    '.npmrc',
    '.netrc',
    'id_ed25519',
    'tls/server.key',
    '.ssh/config',
    'a/.git',
    '.vscode/tasks.json',
  ];
  const ordinary = [
    '.env.sample',
    '.env.local.template',
    'id_rsa.pub',
    'src/env.ts',
    '.gitignore',
    'keys.ts',
  ];
  expect(await steps(guarded)).toEqual(guarded.map(() => 4));
  expect(await steps(ordinary)).toEqual(ordinary.map(() => 6));
});

test('a verdict names its rule and where that came from', async () => {
  const { session, check } = await project();
  const rule = deny({ command: 'git push *' });
  await session.grant([rule], 'workspace');
  expect((await check('ls; git push')).because).toMatchObject({
    step: 2,
    rule,
    source: 'workspace',
    text: 'A rule denies “git push *”.',
  });
});

test('under full access the audit row has the verdict that there would have been', async () => {
  const { session } = await project(full);
  await session.call(...writing('new.txt'));
  expect((await session.audit()).rows).toContainEqual(
    expect.objectContaining({ verdict: 'allow', wouldHaveBeen: 'ask' }),
  );
});

describe('searches', () => {
  const files = {
    'src/c.ts': 'KEY',
    'private/key.txt': 'KEY',
    '../outside/k.txt': 'KEY',
    '../outside/.env': 'KEY',
  };

  test.for([deny, ask])('leave out secrets and what a rule guards', async (rule) => {
    const { session } = await project({ files, rules: [rule({ path: 'private/**' })] });
    const { text } = await session.call('search_codebase', { pattern: 'KEY' });
    expect(text).toContain('src/c.ts');
    expect(text).not.toMatch(/key\.txt|KEY=one/);
  });

  test.for([
    ['private', 'key.txt'],
    ['../outside', 'k.txt'],
  ])('show what is in %s once a person has allowed it, but no secret', async ([path, shown]) => {
    const { session, answer } = await project({ files, rules: [ask({ path: 'private/**' })] });
    const result = session.call('search_codebase', { pattern: 'KEY', path });
    await answer();
    expect((await result).text).toContain(shown);
    expect((await result).text).not.toContain('.env');
  });
});
