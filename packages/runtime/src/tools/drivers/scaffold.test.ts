import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DOMParser, type Element, onWarningStopParsing } from '@xmldom/xmldom';
import { describe, expect, test } from 'vitest';
import { fixture } from '../../../../../test/support/fixture.ts';

const guid = /\{[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\}/i;

/** Sections by name, each with its `key=value` lines. */
function parseInf(text: string): Record<string, Record<string, string>> {
  const sections = text
    .replace(/ *;.*/g, '')
    .split(/^\[(.+)\]/m)
    .slice(1);
  const entries = (body: string) =>
    Object.fromEntries(
      body
        .trim()
        .split('\r\n')
        .map((line) => line.split('=')),
    );
  return Object.fromEntries(
    sections.flatMap((name, at) => (at % 2 ? [] : [[name, entries(sections[at + 1])]])),
  );
}

async function scaffold(framework: string) {
  const made = await fixture({ drivers: true });
  const [result, approval] = await Promise.all([
    made.session.call(`wdk_scaffold_${framework}`, { name: 'Echo' }),
    made.answer(),
  ]);
  expect(result.status).toBe('done');
  const inf = parseInf(made.read('Echo/Echo.inf'));
  const models = inf[`Models.${inf.Manufacturer['%Manufacturer%'].split(',')[1]}`];
  const install = `${models['%DeviceName%'].split(',')[0]}.NT`;
  return { ...made, approval, inf, install };
}

describe.each([
  [
    'kmdf',
    'Echo.sys',
    { PlatformToolset: 'WindowsKernelModeDriver10.0', ConfigurationType: 'Driver', DriverType: 'KMDF' },
  ],
  [
    'umdf',
    'Echo.dll',
    {
      PlatformToolset: 'WindowsUserModeDriver10.0',
      ConfigurationType: 'DynamicLibrary',
      UMDF_VERSION_MAJOR: '2',
    },
  ],
])('the %s scaffold', (framework, binary, properties) => {
  test('is a write with a diff, and its project has the documented structure', async () => {
    const { approval, read, workspace } = await scaffold(framework);
    expect(approval.preview).toMatchObject({ kind: 'diff', files: Array(4).fill({ status: 'added' }) });
    const xml = new DOMParser({ onError: onWarningStopParsing }).parseFromString(
      read('Echo/Echo.vcxproj'),
      'text/xml',
    );
    const project = xml.documentElement as Element;
    expect(project.namespaceURI).toBe('http://schemas.microsoft.com/developer/msbuild/2003');
    const groups = Array.from(project.children);
    expect(
      groups.map((group) => group.getAttribute('Label') ?? group.getAttribute('Project') ?? group.tagName),
    ).toEqual([
      'ProjectConfigurations',
      'Globals',
      '$(VCTargetsPath)\\Microsoft.Cpp.Default.props',
      'Configuration',
      'Configuration',
      '$(VCTargetsPath)\\Microsoft.Cpp.props',
      'ItemDefinitionGroup',
      'ItemGroup',
      '$(VCTargetsPath)\\Microsoft.Cpp.targets',
    ]);
    for (const configuration of ['Debug|x64', 'Release|x64']) {
      const group = groups.find((group) => group.getAttribute('Condition')?.includes(configuration));
      const values = Array.from(group?.children ?? [], (child) => [child.tagName, child.textContent]);
      expect(Object.fromEntries(values)).toMatchObject(properties);
    }
    const items = Array.from(groups[7].children, (item) => item.getAttribute('Include'));
    expect([...items, 'Echo.vcxproj'].sort()).toEqual(
      ['$(TargetPath)', ...readdirSync(join(workspace, 'Echo'))].sort(),
    );
  });

  test('has an INF with the required entries, whose references all lead somewhere', async () => {
    const { inf, install, read } = await scaffold(framework);
    expect(inf.Version).toEqual({
      Signature: '"$WINDOWS NT$"',
      Class: 'System',
      ClassGuid: '{4d36e97d-e325-11ce-bfc1-08002be10318}',
      Provider: '%Manufacturer%',
      CatalogFile: 'Echo.cat',
      DriverVer: expect.stringMatching(/^\d\d\/\d\d\/\d{4},\d+(\.\d+){3}$/),
      PnpLockdown: '1',
    });
    expect(Object.keys(inf[inf[install].CopyFiles])).toEqual([binary]);
    expect(inf.SourceDisksNames).toHaveProperty(inf.SourceDisksFiles[binary]);
    const tokens = new Set(read('Echo/Echo.inf').match(/(?<=%)[a-z]+(?=%)/gi));
    expect(tokens).toEqual(new Set(Object.keys(inf.Strings)));
  });
});

test('a KMDF driver is a kernel service', async () => {
  const { inf, install } = await scaffold('kmdf');
  const [, flags, service] = inf[`${install}.Services`].AddService.split(',');
  expect(Number(flags)).toBe(2);
  expect(inf[service]).toMatchObject({
    ServiceType: '1',
    StartType: '3',
    ErrorControl: '1',
    ServiceBinary: '%13%\\Echo.sys',
  });
  expect(inf[inf[`${install}.Wdf`].KmdfService.split(',')[1]]).toEqual({
    KmdfLibraryVersion: '$KMDFVERSION$',
  });
});

test('a UMDF driver goes through the reflector', async () => {
  const { inf, install } = await scaffold('umdf');
  for (const part of ['', '.HW', '.Services']) {
    expect(inf[install + part]).toMatchObject({ Include: 'WUDFRD.inf', Needs: `WUDFRD.NT${part}` });
  }
  const { UmdfService, UmdfServiceOrder } = inf[`${install}.Wdf`];
  expect(inf[UmdfService.replace(`${UmdfServiceOrder},`, '')]).toEqual({
    UmdfLibraryVersion: '$UMDFVERSION$',
    ServiceBinary: '%13%\\Echo.dll',
  });
});

test('each scaffold has fresh GUIDs, and none overwrites another', async () => {
  const { session, read } = await fixture({ drivers: true, mode: 'full-access' });
  const make = (directory: string) => session.call('wdk_scaffold_kmdf', { name: 'Echo', directory });
  await make('a');
  await make('b');
  const guids = ['a/Echo.vcxproj', 'a/Public.h', 'b/Echo.vcxproj', 'b/Public.h'].map(
    (file) => guid.exec(read(file))?.[0] ?? '',
  );
  expect(new Set(guids.map((found) => found.toLowerCase())).size).toBe(4);
  const fields = read('a/Public.h').match(/(?<=0x)\w+/g) ?? [];
  expect(fields.map((field) => field.length)).toEqual([8, 4, 4, 2, 2, 2, 2, 2, 2, 2, 2]);
  expect(fields.join('')).toBe(guids[1].replace(/\W/g, ''));
  expect((await make('a')).error?.code).toBe('already-exists');
  expect((await make('../outside')).status).toBe('denied');
});

test.each(['a"><Exec', 'a\n[Version]', '../up', 'NUL', '1st'])('refuses the name %j', async (name) => {
  const { session } = await fixture({ drivers: true });
  expect((await session.call('wdk_scaffold_umdf', { name })).error?.code).toBe('invalid-input');
});
