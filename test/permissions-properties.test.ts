import { execFileSync } from 'node:child_process';
import type { Rule } from '@countersign/runtime';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { judge } from '../packages/runtime/src/policy/judge.ts';
import type { Policy, Subject } from '../packages/runtime/src/policy/policy.ts';
import { compileRules } from '../packages/runtime/src/policy/rule-set.ts';
import { similarRules } from '../packages/runtime/src/policy/similar.ts';
import { anyCommand, deny, edits, lines, project, readOnly } from './permissions-fixture.ts';

const settings = { seed: 3, numRuns: 400 };

const simple = fc.constantFrom(
  ...lines`
    ls -la
    cat src/a.ts
    cat .env
    cat private/notes.txt
    grep -r one src
    head ../outside/x.txt
    cd src
    git status
    git commit -m 'a "b" *'
    git push origin main
    npm run build
    A=1 npm test
    time make
    rm src/*.ts
    cp README.md 'a b'
    echo hi > log
    node -e 'x("*")'
    sh -c 'touch a > b'
    $TOOL x
    ./run.sh --fast`,
);
const operator = fc.constantFrom(' && ', ' || ', '; ', '\n', ' | ', ' |& ', ' & ');
const command = fc
  .tuple(simple, fc.array(fc.tuple(operator, simple), { maxLength: 2 }))
  .map(([first, rest]) => first + rest.flat().join(''));
const path = fc.constantFrom(
  'src/a.ts',
  '.env',
  'settings',
  'private/notes.txt',
  'out/x.txt',
  '.git/x',
  'a [b]/{c}',
);
const call = fc.oneof(
  { weight: 4, arbitrary: command.map((text) => ['run_command', { command: text }] as const) },
  path.map((text) => ['read_file', { path: text }] as const),
  path.map((text) => ['write_file', { path: text, content: '' }] as const),
  fc
    .constantFrom('docs.test', 'a.docs.test')
    .map((host) => ['web_fetch', { url: `https://${host}` }] as const),
);
const target = fc.constantFrom<Omit<Rule, 'action'>>(
  ...['git *', 'git push *', 'npm run build', 'cat *', 'rm *', '*'].map((text) => ({ command: text })),
  ...['**', 'src/*', 'private/**', '.env', '/**'].flatMap((text) => [
    { path: text },
    { path: text, access: 'write' as const },
  ]),
  ...['run_command', '*_file', 'web_fetch'].map((tool) => ({ tool })),
  { tool: 'read_file', path: 'src/**' },
  { host: '*.docs.test' },
  { readOnlyCommands: true },
);
const action = fc.constantFrom('allow', 'allow', 'ask', 'deny');
const rules = fc.array(
  fc.tuple(action, target).map(([given, rest]): Rule => ({ action: given, ...rest })),
  { maxLength: 6 },
);
const mode = fc.constantFrom('default', 'default', 'plan', 'full-access');

/** Real plans, judged under any rules without a runtime for each. */
async function planner() {
  const { session, workspace, dataDir } = await project();
  const subjectOf = async ([name, input]: readonly [string, unknown]): Promise<Subject> => ({
    tool: { name, sideEffect: 'external' },
    effects: (await session.check(name, input)).effects,
  });
  const policyOf = (given: Rule[], inMode: Policy['mode']): Policy => ({
    ruleSets: [compileRules(given, 'host')],
    mode: inMode,
    unattended: false,
    workspace,
    dataDir,
    writableRoots: [],
    outsideReads: 'ask',
  });
  return { subjectOf, policyOf };
}

test('shuffling rules changes neither a verdict nor its reason', async () => {
  const { subjectOf, policyOf } = await planner();
  const orders = rules.chain((given) =>
    fc.tuple(fc.constant(given), fc.shuffledSubarray(given, { minLength: given.length })),
  );
  await fc.assert(
    fc.asyncProperty(call, orders, mode, async (made, [given, shuffled], inMode) => {
      const subject = await subjectOf(made);
      expect(judge(subject, policyOf(shuffled, inMode))).toEqual(judge(subject, policyOf(given, inMode)));
    }),
    settings,
  );
});

test('adding an allow rule lifts no denial, and denies nothing', async () => {
  const { subjectOf, policyOf } = await planner();
  await fc.assert(
    fc.asyncProperty(call, rules, target, mode, async (made, given, added, inMode) => {
      const subject = await subjectOf(made);
      const before = judge(subject, policyOf(given, inMode)).verdict;
      const after = judge(subject, policyOf([...given, { action: 'allow', ...added }], inMode)).verdict;
      expect(before === 'ask' ? ['ask', 'allow'] : [before]).toContain(after);
    }),
    settings,
  );
});

test("a call's similar rules allow that call", async () => {
  const { subjectOf, policyOf } = await planner();
  let offered = 0;
  await fc.assert(
    fc.asyncProperty(call, rules, async (made, given) => {
      const subject = await subjectOf(made);
      const { verdict, because } = judge(subject, policyOf(given, 'default'));
      const similar = similarRules(subject, policyOf(given, 'default'));
      const isKnown = subject.effects.every((effect) => effect.kind !== 'run' || !effect.unknown);
      if (verdict === 'ask' && because.step === 8 && isKnown) expect(similar).not.toEqual([]);
      if (similar.length === 0) return;
      offered++;
      expect(judge(subject, policyOf([...given, ...similar], 'default')).verdict).toBe('allow');
    }),
    settings,
  );
  expect(offered).toBeGreaterThan(50);
});

test('a denied command is denied however it is joined and wrapped', async () => {
  const { check } = await project({ rules: [anyCommand, readOnly, edits, deny({ command: 'deploy *' })] });
  const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
  const prefix = fc.constantFrom(
    '',
    'env A=1 ',
    'sudo ',
    'nice -n 1 ',
    'timeout 5 ',
    'nohup ',
    'xargs ',
    'command ',
  );
  const program = fc.constantFrom('deploy', '"deploy"', 'de\\ploy', '/opt/deploy', './deploy');
  const enclosure = fc.constantFrom<(inner: string) => string>(
    (inner) => `( ${inner} )`,
    (inner) => `{ ${inner}; }`,
    (inner) => `echo "$( ${inner} )"`,
    (inner) => `cat <( ${inner} )`,
    (inner) => `if true; then ${inner}; fi`,
    (inner) => `for i in 1; do ${inner}; done`,
    (inner) => `bash -c ${quote(inner)}`,
    (inner) => `eval ${quote(inner)}`,
    (inner) => `find . -exec sh -c ${quote(inner)} \\;`,
  );
  const layers = fc.array(fc.tuple(enclosure, operator, simple, fc.boolean()), { maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(fc.array(prefix, { maxLength: 3 }), program, layers, async (prefixes, name, around) => {
      const text = around.reduce(
        (inner, [enclose, join, other, first]) =>
          enclose(first ? other + join + inner : inner + join + other),
        `${prefixes.join('')}${name} now`,
      );
      expect((await check(text)).because.rule, text).toEqual(deny({ command: 'deploy *' }));
    }),
    settings,
  );
});

test('any text gets a verdict as a command', async () => {
  const { check } = await project({ rules: [readOnly] });
  const pieces =
    `$( ) ( \` " ' \\ \${ } { , .. [ ] [[ ]] (( )) * ? < > << <<< & | ; ! = # - -- -c -e -i src/ x 1 sed awk git
    find cd for in do done if then fi case esac eval bash xargs env cat grep constructor __proto__`.split(
      /\s+/,
    );
  const soup = fc.array(fc.constantFrom(...pieces, ' ', ' ', ' ', '\n'), {
    minLength: 1,
    maxLength: 30,
    size: 'max',
  });
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(
        fc.string({ unit: 'grapheme' }),
        soup.map((all) => all.join('')),
        soup.map((all) => all.join(' ')),
      ),
      async (text) => {
        const { error } = await check(`:\n${text}`);
        expect(error).toBeUndefined();
      },
    ),
    { ...settings, numRuns: 1000 },
  );
});

test('a command past a limit of size or nesting asks', async () => {
  const { misjudged } = await project({ rules: [readOnly] });
  const huge = [
    `echo ${'$(echo '.repeat(3000)}${')'.repeat(3000)}`,
    `${'( '.repeat(5000)}ls${' )'.repeat(5000)}`,
    `cat ${'{a,b}'.repeat(200)}`,
    'cat {1..999999999}',
    'ls;'.repeat(10_000),
    `${'nice '.repeat(5000)}ls`,
    `${'eval '.repeat(5000)}ls`,
    `for a in ${'{1..999} '.repeat(5000)}; do :; done`,
    `cat ${'a '.repeat(3000)}`,
    `cat ${'a/'.repeat(10_000)}`,
  ];
  expect((await misjudged(huge, 'ask')).map((text) => text.slice(-200))).toEqual([]);
});

test('padding hides no secret from a rule on the whole tool', async () => {
  const { misjudged } = await project({ rules: [anyCommand], mode: 'full-access' });
  const padded = [
    `${'ls;'.repeat(600)}cat .env`,
    `cat ${'a '.repeat(3000)}.env`,
    `${'nice '.repeat(20)}cat .env`,
  ];
  expect((await misjudged(padded, 'ask')).map((text) => text.slice(-200))).toEqual([]);
});

test('a pattern with many wildcards gets its verdict on a name that nearly matches', async () => {
  const name = 'a'.repeat(200);
  const { session, check } = await project({
    rules: [readOnly, deny({ path: `${'*a'.repeat(30)}*b` }), deny({ path: `${'**/a/'.repeat(30)}**/b` })],
    files: { [name]: '' },
  });
  const verdictOn = async (path: string) => (await session.check('read_file', { path })).verdict;
  for (const start of [name, 'a/'.repeat(100)]) {
    expect([await verdictOn(`${start}b`), await verdictOn(`${start}bc`)]).toEqual(['deny', 'allow']);
  }
  expect((await check(`cat ${'*a'.repeat(50)}c`)).verdict).toBe('allow');
});

test('words come out as Bash makes them', async () => {
  const { check, workspace } = await project();
  const piece = fc.constantFrom(
    ...String.raw`a s . , = - { } [ ] ! * ? 1 .. src/ README \* \{ \, \\ '' "" '*' "," '{' "\$" $'\x61' {a,b} {,.} {1..3} [a-s] [!a] \'`.split(
      ' ',
    ),
  );
  const word = fc.array(piece, { minLength: 1, maxLength: 5 }).map((all) => all.join(''));
  const words = await fc.sample(word, settings);
  const script = words.map((text) => `printf '%s\\1' x ${text}; echo`).join('\n');
  const printed = execFileSync('bash', {
    input: script,
    cwd: workspace,
    encoding: 'utf8',
    env: { LC_ALL: 'C', PATH: process.env.PATH },
  }).split('\n');
  const wrong: unknown[] = [];
  for (const [at, text] of words.entries()) {
    const run = (await check(`echo x ${text}`)).effects.find((effect) => effect.kind === 'run');
    const ours = (run?.inner?.at(-1) ?? run?.forms?.[0] ?? run?.argv ?? []).slice(1);
    const theirs = printed[at].split('\x01').slice(0, -1);
    if (!ours.includes(null) && ours.toSorted().join(' ') !== theirs.toSorted().join(' '))
      wrong.push({ text, ours, theirs });
  }
  expect(wrong).toEqual([]);
});
