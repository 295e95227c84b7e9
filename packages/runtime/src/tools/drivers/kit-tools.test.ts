import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture, temporaryFolder, writeFiles } from '../../../../../test/support/fixture.ts';

/** The folders of an installed kit, with programs that print their arguments. */
function standInKit() {
  const programFiles = temporaryFolder();
  const echo = '#!/bin/sh\nprintf "%s\\r\\n" "$@"';
  const programs = {
    'Microsoft Visual Studio/Installer/vswhere.exe': `#!/bin/sh\nprintf '%s\\r\\n' '${programFiles}/Build Tools/MSBuild.exe'`,
    'Build Tools/MSBuild.exe': `${echo}; exit 1`,
    'Windows Kits/10/bin/10.0.26100.0/x64/signtool.exe': echo,
  };
  writeFiles(programFiles, {
    ...programs,
    'Windows Kits/10/Include/10.0.9999.0/km/ntddk.h': '',
    'Windows Kits/10/Include/10.0.22621.0/km/ntddk.h': '',
    'Windows Kits/10/Include/10.0.26100.0/um/windows.h': '',
  });
  for (const path of Object.keys(programs)) chmodSync(join(programFiles, path), 0o755);
  return { programFiles };
}

test('the tools are off unless the host enables them', async () => {
  const { session } = await fixture();
  expect((await session.call('wdk_check_status', {})).error?.code).toBe('unknown-tool');
});

test('away from Windows, the tools that need the kit say so and ask nobody', async () => {
  const { session } = await fixture({ drivers: true });
  expect(await session.call('wdk_check_status', {})).toMatchObject({
    status: 'done',
    data: { ready: false },
  });
  for (const tool of ['wdk_check_status', 'wdk_build', 'wdk_sign']) {
    expect((await session.call(tool, {})).text).toContain('runs only on Windows');
  }
});

test('finds the newest kit that has the driver headers', async () => {
  const { session } = await fixture({ drivers: standInKit() });
  expect((await session.call('wdk_check_status', {})).data).toMatchObject({
    ready: true,
    version: '10.0.22621.0',
  });
});

test('a build asks, says that it has full access, and gives MSBuild the documented switches', async () => {
  const files = { 'my driver & co/Echo.vcxproj': '' };
  const { session, answer, workspace } = await fixture({ drivers: standInKit(), files });
  const [result, approval] = await Promise.all([
    session.call('wdk_build', { configuration: 'Release' }),
    answer(),
  ]);
  expect(approval.preview).toMatchObject({ kind: 'command', sandboxed: false });
  expect(result.text.split('\n')).toEqual([
    ...['/nologo', '/noAutoResponse', '/nodeReuse:false', '/verbosity:minimal', '/target:Build'],
    ...['/property:Configuration=Release', '/property:Platform=x64'],
    `${workspace}/my driver & co/Echo.vcxproj`,
    '[Exit code 1]',
  ]);
});

test("signing uses the host's test certificate, with SHA-256", async () => {
  const drivers = { ...standInKit(), certificate: 'Lab (Test)' };
  const { session, answer, workspace } = await fixture({ drivers, files: { 'x64/Debug/Echo/echo.cat': '' } });
  const [result] = await Promise.all([session.call('wdk_sign', {}), answer()]);
  expect(result.text.split('\n')).toEqual([
    ...['sign', '/v', '/fd', 'sha256', '/s', 'My', '/n', 'Lab (Test)'],
    `${workspace}/x64/Debug/Echo/echo.cat`,
    '[Exit code 0]',
  ]);
});

test('refuses what is ambiguous, of another kind, outside, or bound to a sandbox', async () => {
  const files = { 'a.vcxproj': '', 'b.vcxproj': '', 'app.exe': '', '../outside.sys': '' };
  const { session, open } = await fixture({ drivers: standInKit(), mode: 'full-access', files });
  expect((await session.call('wdk_build', {})).text).toContain('a.vcxproj, b.vcxproj');
  expect((await session.call('wdk_build', { configuration: 'Debug;Evil=1' })).error?.code).toBe(
    'invalid-input',
  );
  expect((await session.call('wdk_sign', { path: 'app.exe' })).error?.code).toBe('not-found');
  expect((await session.call('wdk_sign', { path: '../outside.sys' })).status).toBe('denied');
  const strict = await open({ sandbox: 'required', dataDir: temporaryFolder() });
  expect((await strict.session.call('wdk_build', { project: 'a.vcxproj' })).error?.code).toBe(
    'sandbox-required',
  );
});
