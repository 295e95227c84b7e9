import { expect, test } from 'vitest';
import { commandEnvironment } from './environment.ts';

test.each([
  ['OPENAI_API_KEY', 'x'],
  ['AWS_SECRET_ACCESS_KEY', 'x'],
  ['GITHUB_TOKEN', 'x'],
  ['npm_config__authToken', 'x'],
  ['PGPASSWORD', 'x'],
  ['MYSQL_PWD', 'x'],
  ['SSH_AUTH_SOCK', '/run/agent'],
  ['COUNTERSIGN_APPROVER', 'x'],
  ['DATABASE_URL', 'postgres://app:hunter2@db.test/app'],
  ['REDIS_URL', 'redis://:hunter2@db.test'],
  ['INNOCENT', `sk-${'a'.repeat(30)}`],
])('leaves out %s unless the host passes it', (name, value) => {
  expect(commandEnvironment({ [name]: value }, [])).not.toHaveProperty(name);
  expect(commandEnvironment({ [name]: value }, [name])).toHaveProperty(name, value);
});

test.each(['HOME', 'LANG', 'GIT_AUTHOR_NAME', 'KEYBOARD', 'TOKENIZERS_PARALLELISM', 'NODE_PATH'])(
  'keeps %s',
  (name) => {
    expect(commandEnvironment({ [name]: 'x' }, [])).toHaveProperty(name, 'x');
  },
);

test.each(['BASH_ENV', 'CDPATH', 'SHELLOPTS', 'GLOBIGNORE', 'BASH_FUNC_ls%%'])('never passes %s', (name) => {
  expect(commandEnvironment({ [name]: 'x' }, [name])).not.toHaveProperty([name]);
});

test('drops relative folders from the path', () => {
  expect(commandEnvironment({ PATH: '.:/usr/bin::bin:/bin' }, []).PATH).toBe('/usr/bin:/bin');
});
