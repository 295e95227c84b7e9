import { expect, onTestFinished, test } from 'vitest';
import { temporaryFolder } from '../../../../test/support/fixture.ts';
import { runScript } from './run-script.ts';
import type { Confinement } from './sandbox.ts';
import { confineWithSeatbelt } from './seatbelt.ts';

/** Seatbelt runs only on macOS. Anywhere, the library can write its profile, and a shell can split its command. */
async function commandFor(more: Partial<Confinement> = {}) {
  const root = temporaryFolder();
  const platform = process.platform;
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: platform }));
  const launch = await confineWithSeatbelt(
    { argv: ['/bin/bash', '-c', `echo "it's" $HOME`], cwd: root, env: {} },
    {
      workspace: `${root}/app [1]`,
      writableRoots: [],
      tmp: `${root}/data/tmp`,
      blank: '/dev/null',
      writable: 'all',
      network: false,
      locked: [`${root}/app [1]/.git/hooks`],
      hidden: [`${root}/data`],
      ...more,
    },
  );
  const split = async (line = '') => {
    const argv = ['/bin/sh', '-c', line.replace(/^exec/, `printf '%s\\0'`)] as const;
    return (await runScript({ argv: [...argv], cwd: root, env: {} })).split('\0').slice(0, -1);
  };
  const words = await split(launch.argv[2]);
  const rules = (words[words.indexOf('-p') + 1] ?? '').replaceAll(root, '').split(/\n(?=\()/);
  const rulesOn = (start: string) => rules.filter((rule) => rule.startsWith(start)).join('\n');
  return { words, rulesOn, inner: await split(words.at(-1)) };
}

test('the profile holds the confinement, and the command arrives whole', async () => {
  const { words, rulesOn, inner } = await commandFor();
  expect(words).toContain('/usr/bin/sandbox-exec');
  expect(inner.slice(-3)).toEqual(['/bin/bash', '-c', `echo "it's" $HOME`]);
  expect(rulesOn('(allow file-write*')).toContain('(subpath "/app [1]")');
  expect(rulesOn('(deny file-write*')).toContain('(subpath "/app [1]/.git/hooks")');
  expect(rulesOn('(deny file-read*')).toContain('(subpath "/data")');
  expect(rulesOn('(allow network')).toBe('');
});

test('a read-only command gets no writable folder, and the network only when asked for', async () => {
  const { rulesOn } = await commandFor({ writable: 'nothing', network: true });
  expect(rulesOn('(allow file-write*')).not.toMatch(/app|data/);
  expect(rulesOn('(allow network')).toContain('network*');
});
