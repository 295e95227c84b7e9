import { join } from 'node:path';
import { type Answer, defineTool, type Rule } from '@countersign/runtime';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { needsConfirmation } from '../packages/runtime/src/policy/choices.ts';
import { allow, anyCommand, ask, deny, edits, lines, project, readOnly } from './permissions-fixture.ts';

const commands = (...patterns: (string | string[])[]): Rule[] =>
  patterns.map((command) => allow({ command }));

test('a lifted safeguard is remembered for its own commands alone', async () => {
  const { session } = await project({ rules: [...commands('npm test *'), readOnly] });
  const check = (command: string, lift = 'network') =>
    session.check('run_command', { command, [lift]: true });
  const { similar } = await check('cd src && npm install zod | tail -3');
  expect(similar).toEqual([allow({ command: 'npm install *', effect: 'network' })]);
  await session.grant(similar, 'session');
  expect((await check('npm install ws')).verdict).toBe('allow');
  for (const command of ['npm test', 'ls', 'npm install ws && npm test', 'npm install ws; $NEXT'])
    expect((await check(command)).verdict, command).toBe('ask');
  expect((await check('npm install ws', 'unsandboxed')).verdict).toBe('ask');
  await expect(session.grant([deny({ command: 'npm *', effect: 'network' })], 'session')).rejects.toThrow(
    'only in an allow rule',
  );

  const asking = session.call('run_command', { command: 'git fetch origin', network: true });
  const [{ id, digest }] = await session.pending();
  const remember = { scope: 'session', match: 'similar' };
  for (const rule of [
    { effect: 'network' },
    { command: 'git *', effect: 'network' },
    { command: 'git fetch *', effect: 'unsandboxed' },
  ]) {
    const answer = { digest, decision: 'allow', remember, rules: [allow(rule)] };
    await expect(session.answer(id, answer)).rejects.toThrow('covers more than was offered');
  }
  await session.stop();
  expect((await asking).status).toBe('cancelled');
});

test('what is similar to a command', async () => {
  const { check } = await project({ rules: [ask({ command: 'make release *' })] });
  const expected: Record<string, Rule[]> = {
    'ls | wc -l; git status': [readOnly],
    'cd src && CI=1 timeout 9 npm run build -- --watch 2>&1 | tail': [
      ...commands('npm run build *'),
      readOnly,
    ],
    'git add . && git add -u && git commit -m "$(date)"': [
      ...commands('git add *', 'git commit *'),
      readOnly,
    ],
    'git -C src stash pop': commands('git -C src stash pop *'),
    'pnpm --filter web test a': commands('pnpm --filter web test *'),
    'npx -y vitest run a.test.ts': commands('npx -y vitest run *'),
    'uv run pytest -x tests': commands('uv run pytest *'),
    'docker compose up -d': commands('docker compose up *'),
    'gh pr view 1': commands('gh pr view *'),
    'cargo test --lib': commands('cargo test *'),
    'PORT=1 npm start': commands('PORT=1 npm start *'),
    'mkdir -p lib && cp src/a.ts lib': commands('mkdir *', 'cp *'),
    "sed -i '' s/a/b/ src/a.ts": commands('sed -i *'),
    'npm test > log': [...commands('npm test *'), edits],
    'git checkout -b fix': commands('git checkout -b *'),
    'find src | xargs grep one': [readOnly, ...commands('xargs grep *')],
    'find src | xargs npx prettier': [readOnly, ...commands('xargs npx prettier *')],
    'make -j4 test V=1': commands('make -j4 test *'),
    'mvn -pl core clean install -DskipTests': commands('mvn -pl core clean install *'),
    './gradlew :app:test --tests A': commands('./gradlew :app:test *'),
    'cmake --build out': commands('cmake --build *'),
    'cargo +nightly fmt --all': commands('cargo +nightly fmt *'),
    'npm run -s build': commands('npm run -s build *'),
    'yarn workspace web build': commands('yarn workspace web build *'),
    'docker compose -f a.yml logs web': commands('docker compose -f a.yml logs *'),
    'gcloud compute instances list': commands('gcloud compute instances list *'),
    'git stash': commands('git stash'),
    make: commands('make'),
    'npm --unheard-of y test': commands('npm --unheard-of y test'),
    'python3.12 tool.py a': commands('python3.12 tool.py a'),
    'npx tsx tool.ts': commands('npx tsx tool.ts'),
    'bash -c "npm test"': commands(['bash', '-c', 'npm test']),
    'python3 - <<EOF\nprint(1)\nEOF': commands(['python3', '-', '<<', 'print(1)\n']),
    'rm -rf dist/*': commands(['rm', '-rf', 'dist/*']),
    'git push origin main': commands('git push origin main'),
    'git reset --hard': commands('git reset --hard'),
    'git branch -D old': commands('git branch -D old'),
    'npm publish': commands('npm publish'),
    'sudo make install': commands('sudo make install'),
    'find src -delete': commands('find src -delete'),
    'rm *.md *': [],
    'make release': [],
    'npm test && cat .env': [],
    'npm test > ../outside/log': [],
    '$TOOL a': [],
    'rm "$FILE"': [],
    'git push origin "$BRANCH"': [],
    'echo 1 | python3': [],
  };
  const found: Record<string, Rule[]> = {};
  for (const command of Object.keys(expected)) found[command] = (await check(command)).similar;
  expect(found).toEqual(expected);
});

test('where a wider rule would cover much more than was meant, only the same command is similar', async () => {
  const { check } = await project({ rules: [readOnly] });
  const exact = lines`
    git checkout main
    git branch fix
    git config user.name me
    git commit --help
    rustc --version
    make clean
    make test deploy
    ./gradlew build publishAll
    cmake -P a.cmake
    npm config set a b
    pnpm tsx a.ts
    uv tool run python a.py
    python3 -m pytest
    docker compose run web sh
    gh api user
    vite-node a.ts
    bin/rails runner a.rb
    npx prisma migrate reset
    dotnet ef database drop
    some-tool db reset
    mkfs.ext4 disk
    git subtree push
    gh pr merge 1
    aws ec2 terminate-instances
    gcloud compute instances delete a
    env`;
  for (const command of exact) expect((await check(command)).similar).toEqual(commands(command));
  for (const command of ['xargs', 'xargs git'])
    expect((await check(`find src | ${command}`)).similar).toEqual(commands(command));
});

test('what is similar to other calls', async () => {
  const tracker = defineTool({
    name: 'mcp:tracker:create',
    description: 'a',
    fingerprint: 'f',
    input: z.object({}),
    execute: () => '',
  });
  const { session, root } = await project({ tools: [tracker], files: { '../top.txt': '', '../o[1]/a': '' } });
  const similar = async (tool: string, input = {}) => (await session.check(tool, input)).similar;
  const reads = (path: string) => [allow({ path: join(root, path), access: 'read' })];
  expect(await similar('write_file', { path: 'a', content: '' })).toEqual([edits]);
  expect(await similar('read_file', { path: 'out/x.txt' })).toEqual(reads('outside/**'));
  expect(await similar('list_directory', { path: 'out' })).toEqual(reads('outside/**'));
  expect(await similar('read_file', { path: '../o[1]/a' })).toEqual(reads('o\\[1\\]/**'));
  expect(await similar('read_file', { path: '../a\tb/c' })).toEqual(reads('a[\t]b/**'));
  expect(await similar('read_file', { path: '../top.txt' })).toEqual(reads('top.txt'));
  expect(await similar('web_fetch', { url: 'https://docs.test/a' })).toEqual([allow({ host: 'docs.test' })]);
  expect(await similar('mcp:tracker:create')).toEqual([
    allow({ tool: 'mcp:tracker:create', definition: 'f' }),
  ]);
  expect(await similar('memory_append', { note: 'a' })).toEqual([allow({ tool: 'memory_append' })]);
});

test('a rule that is added by hand needs confirming if it is broad and outlasts the session', () => {
  const needs = (rule: Rule, scope: 'session' | 'always') =>
    needsConfirmation(rule, scope, (tool) => (tool === 'read_file' ? ['read'] : ['external']));
  const broad = [anyCommand, allow({ command: '*' })];
  const narrow = [allow({ tool: 'read_file' }), allow({ command: 'ls *' }), deny({ tool: 'run_command' })];
  expect([...broad, ...narrow].filter((rule) => needs(rule, 'always'))).toEqual(broad);
  expect(broad.filter((rule) => needs(rule, 'session'))).toEqual([]);
});

describe('answers', () => {
  async function asked(tool: string, input: unknown, options = {}) {
    const made = await project();
    void made.session.call(tool, input, options).catch(() => {});
    const { id, digest, choices } = await made.question();
    const give = (answer: Partial<Answer>) =>
      made.session.answer(id, { digest, decision: 'allow', ...answer });
    return { ...made, choices, give, rules: () => made.session.rules().map(({ rule }) => rule) };
  }
  const write = { path: 'src/new.ts', content: '' };
  const forSession = { scope: 'session', match: 'similar' } as const;

  test('a protected file offers no remembering', async () => {
    const { choices, give } = await asked('read_file', { path: '.env' });
    expect(choices).toEqual([{ decision: 'allow' }, { decision: 'deny' }, { decision: 'deny', stop: true }]);
    await expect(give({ remember: forSession })).rejects.toMatchObject({ code: 'choice-not-offered' });
  });

  test.for<[string, unknown]>([
    ['write_file', write],
    ['run_command', { command: 'touch a' }],
    ['memory_append', { note: 'a' }],
  ])('the whole of %s beyond the session, and everything, need confirming', async ([tool, input]) => {
    const { give, rules } = await asked(tool, input);
    const always = { scope: 'always', match: 'tool' } as const;
    for (const remember of [always, { scope: 'session', match: 'everything' } as const]) {
      await expect(give({ remember })).rejects.toMatchObject({ code: 'confirmation-required' });
    }
    await give({ remember: always, confirmed: true });
    expect(rules()).toEqual([allow({ tool })]);
  });

  test('the whole of a web tool is one site', async () => {
    const { choices } = await asked('web_fetch', { url: 'https://docs.test/' });
    expect(choices).toContainEqual({
      decision: 'allow',
      remember: { scope: 'always', match: 'tool' },
      rules: [allow({ host: 'docs.test' })],
    });
  });

  test('a subagent is offered once, this run, and deny', async () => {
    const { choices } = await asked('write_file', write, { subagent: { name: 'general', runId: 'r' } });
    expect(choices.map(({ decision, remember }) => remember?.scope ?? decision)).toEqual([
      'allow',
      'run',
      'deny',
      'deny',
    ]);
  });

  test('deny and remember spares the harmless parts', async () => {
    const { give, rules } = await asked('run_command', { command: 'mkdir a | tail -1' });
    await give({ decision: 'deny', remember: forSession });
    expect(rules()).toEqual([deny({ command: 'mkdir *' })]);
  });

  test('no denial of a folder above the workspace is remembered', async () => {
    const { choices } = await asked('list_directory', { path: '..' });
    expect(choices.filter(({ decision }) => decision === 'deny')).toEqual([
      { decision: 'deny' },
      { decision: 'deny', stop: true },
    ]);
  });

  test('a path rule may be narrowed, and never widened', async () => {
    const { give, rules } = await asked('write_file', write);
    const wider = ['/**', '../**', '{src,..}/**', 'src/../../*', '.env', '.git/hooks/pre-push'].map(
      (path) => ({ ...edits, path }),
    );
    for (const rule of [...wider, allow({ path: 'src/**' }), allow({ tool: 'write_file' }), readOnly]) {
      await expect(give({ remember: forSession, rules: [rule] })).rejects.toMatchObject({
        code: 'rule-too-wide',
      });
    }
    await give({ remember: forSession, rules: [{ ...edits, path: 'src/**' }] });
    expect(rules()).toEqual([{ ...edits, path: 'src/**' }]);
  });

  test('so may a command rule', async () => {
    const { give, rules } = await asked('run_command', { command: 'mkdir -p a' });
    for (const rule of commands('*', 'rm *')) {
      await expect(give({ remember: forSession, rules: [rule] })).rejects.toMatchObject({
        code: 'rule-too-wide',
      });
    }
    await give({ remember: forSession, rules: commands('mkdir -p *') });
    expect(rules()).toEqual(commands('mkdir -p *'));
  });
});
