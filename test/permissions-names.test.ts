import { defineTool, type Rule } from '@countersign/runtime';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { allow, anyCommand, ask, deny, project } from './permissions-fixture.ts';

describe('other spellings of a command', () => {
  const same: Record<string, string[]> = {
    'pip install *': [
      'pip3 install x',
      'pip3.12 -q install x',
      'python3.12 -m pip install x',
      'python -Im pip -q install x',
      'sudo /usr/bin/pip3 install x',
    ],
    'pip3 uninstall *': ['pip uninstall x', 'python -m pip uninstall x'],
    'python3 *': ['python x.py', 'python3.12 x.py'],
    'node *': ['nodejs x.js', 'node22 x.js'],
    'grep *': ['egrep a README.md', 'ggrep a README.md'],
    'docker compose down *': ['docker-compose down', 'docker-compose -f a.yml down'],
    'npx *': ['npm exec cowsay', 'npm x cowsay'],
    'rm *': ['grm x'],
    'rm -rf *': ['rm -fr x', 'rm -r -f x', 'rm x -Rfv', 'rm --force --recursive x'],
    'rm -rf src': ['rm -fr src', 'rm -rf -- src'],
    'git push --force *': ['git push origin main --force', 'git -C . push -uf origin'],
    'git reset --hard *': ['git reset HEAD~ --hard', 'git reset -q --hard'],
    'npm install -g *': ['npm i x --global', 'npm isntall -g x'],
    'npm publish *': ['npm pub', 'npm pu --access public', 'npm -w a publi'],
    'npm dist-tag *': ['npm distTag ls', 'npm dist-tags ls'],
    'npm run deploy *': ['npm run-s deploy', 'npm runScript deploy'],
    'git push *': ['npm exe -- git push'],
    'gem push *': ['gem pu a.gem'],
    'composer remove *': ['composer rem a/b'],
  };

  test.for(Object.entries(same))(
    'are denied by a rule on %s, and never allowed by it',
    async ([command, commands]) => {
      const denying = await project({ rules: [anyCommand, deny({ command })] });
      expect(await denying.misjudged(commands, 'deny')).toEqual([]);
      const allowing = await project({ rules: [allow({ command })] });
      expect(await allowing.misjudged(commands, 'ask')).toEqual([]);
    },
  );

  test('do not take in another version, program or flag', async () => {
    const rules = [
      'python2 *',
      'pip *',
      'base *',
      'egrep *',
      'rm -rf *',
      'git push --force *',
      'node -e *',
    ].map((command) => deny({ command }));
    const { misjudged } = await project({ rules: [anyCommand, ...rules] });
    const commands = [
      'python3 x.py',
      'python x.py',
      'uv pip list',
      'base64 README.md',
      'grep a README.md',
      'rm -r x',
      'rm -- -rf',
      'git push --force-with-lease',
      'node x.js -e',
    ];
    expect(await misjudged(commands, 'allow')).toEqual([]);
  });
});

test('an abbreviation of a destructive command is remembered exactly', async () => {
  const { check } = await project();
  expect((await check('npm unp a')).similar).toEqual([allow({ command: 'npm unp a' })]);
});

describe('a misspelt effect', () => {
  const mode = 'full-access';

  test.for(['netwrk', 'Network', 'networks'])(
    'in a deny rule on %s asks, and names the rule',
    async (effect) => {
      const { check } = await project({ mode, rules: [deny({ effect })] });
      const { verdict, because, similar } = await check('make', { network: true });
      expect([verdict, because.rule, similar]).toEqual(['ask', deny({ effect }), []]);
      expect((await check('make', { unsandboxed: true })).verdict).toBe('allow');
    },
  );

  test('is told from a name that the host also has a rule on', async () => {
    const { check } = await project({
      mode,
      rules: [deny({ effect: 'networks' }), allow({ effect: 'network' })],
    });
    expect((await check('make', { network: true })).verdict).toBe('allow');
  });
});

test('a star in an effect is any text in a deny rule, and only itself in an allow rule', async () => {
  const connections = { orders: { path: 'orders.db' } };
  async function verdictUnder(rule: Rule) {
    const { session } = await project({ connections, rules: [rule] });
    return (await session.check('query_database', { connection_id: 'orders', query: 'select 1' })).verdict;
  }
  expect(await verdictUnder(deny({ effect: 'query:*' }))).toBe('deny');
  expect(await verdictUnder(allow({ effect: 'query:*' }))).toBe('ask');
});

describe('a misspelt tool', () => {
  const tool = (name: string) =>
    defineTool({ name, description: '', input: z.object({}), sideEffect: 'none', execute: () => '' });

  test.for([
    { rules: [deny({ tool: 'read_fle' })] },
    { rules: [ask({ tool: 'raed_file', path: 'src/**' })] },
    { rules: [deny({ tool: 'ReadFile' })] },
    { disabledTools: ['read_files'] },
  ])('in %j stops the tool that was meant, and no other', async (options) => {
    const { session } = await project(options);
    const { status, text } = await session.call('read_file', { path: 'README.md' });
    expect(status).toBe('denied');
    expect(text).toContain('which is no tool. read_file is off');
    expect((await session.check('list_directory', {})).verdict).toBe('allow');
  });

  test('is told from a tool that comes later, and from one that is meant to differ', async () => {
    const names = ['readFile', 'mcp:trakcer:*', 'set_issue', 'mcp:db2:*', 'list_directory*'];
    const { runtime, session } = await project({ rules: names.map((name) => ask({ tool: name })) });
    const later = ['readFile', 'mcp:tracker:list', 'get_issue', 'mcp:db1:query'];
    runtime.addTools(later.map(tool));
    const checks = await Promise.all([...later, 'list_directory'].map((name) => session.check(name, {})));
    expect(checks.map(({ verdict }) => verdict)).toEqual(['ask', 'deny', 'allow', 'allow', 'ask']);
    expect((await session.check('read_file', { path: 'README.md' })).verdict).toBe('allow');
  });

  test('is refused at once in a new rule, and so is a name that no tool can have', async () => {
    const { session } = await project();
    await expect(session.grant([deny({ tool: 'run_comand' })], 'session')).rejects.toThrow(
      'mean run_command?',
    );
    await expect(project({ disabledTools: ['mcp:*'] })).rejects.toThrow('No tool can be named "mcp:*"');
    await expect(project({ rules: [deny({ tool: 'a, b' })] })).rejects.toThrow('No tool can be named');
  });
});
