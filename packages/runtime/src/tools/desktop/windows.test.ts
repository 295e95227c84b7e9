import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { fixture } from '../../../../../test/support/fixture.ts';

/** Stands in for user32.dll, with the 64-bit layout of INPUT from Microsoft's headers, and logs what it is sent. */
const user32 = `
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
typedef struct {
  uint32_t type;
  union {
    struct { int32_t dx, dy, mouseData; uint32_t dwFlags, time; uintptr_t dwExtraInfo; } mi;
    struct { uint16_t wVk, wScan; uint32_t dwFlags, time; uintptr_t dwExtraInfo; } ki;
  };
} INPUT;
#define LOG(...) { FILE *log = fopen(getenv("USER32_LOG"), "a"); fprintf(log, __VA_ARGS__); fclose(log); }
int SetProcessDPIAware(void) { return 1; }
int GetSystemMetrics(int index) { return (int[]){ -1280, 0, 3200, 1080 }[index - 76]; }
int SetCursorPos(int x, int y) { LOG("cursor %d %d\\n", x, y); return 1; }
unsigned SendInput(unsigned count, INPUT *inputs, int size) {
  if (size != sizeof(INPUT) || getenv("USER32_LOCKED")) return 0;
  for (INPUT *at = inputs; at < inputs + count; at++)
    if (at->type == 0) LOG("mouse %x %d\\n", at->mi.dwFlags, at->mi.mouseData)
    else LOG("key %x %x %d\\n", at->ki.dwFlags, at->ki.wVk, at->ki.wScan)
  return count;
}`;

// PowerShell parses the whole script and compiles its C# on every action, so each test covers that too.
async function windows() {
  const made = await fixture({ desktop: { driver: 'windows', powerShell: 'pwsh' }, mode: 'full-access' });
  execFileSync('cc', ['-shared', '-fPIC', '-xc', '-', '-o', join(made.root, 'user32.dll')], {
    input: user32,
  });
  vi.stubEnv('LD_LIBRARY_PATH', made.root);
  vi.stubEnv('USER32_LOG', join(made.workspace, 'log'));
  vi.stubEnv('POWERSHELL_TELEMETRY_OPTOUT', '1');
  async function send(tool: string, input: object) {
    made.write({ log: '' });
    expect((await made.session.call(tool, input)).error).toBeUndefined();
    return made.read('log').trim().split('\n');
  }
  return { ...made, send };
}

test('text full of SendKeys and PowerShell metacharacters arrives as data', async () => {
  const { send } = await windows();
  const text = `+^%~(){ENTER}[] '@ "; exit 7 $(whoami) \`n ’ 2024-01-01T00:00:00Z É日😀`;
  const units = text
    .split('')
    .flatMap((unit) => [`key 4 0 ${unit.charCodeAt(0)}`, `key 6 0 ${unit.charCodeAt(0)}`]);
  expect(await send('desktop_type', { text: `${text}\r\n` })).toEqual([...units, 'key 0 d 0', 'key 2 d 0']);
});

test('a point counts from the corner of all monitors, and the wheel turns the way of a page', async () => {
  const { send } = await windows();
  expect(await send('desktop_double_click', { x: 80, y: 5 })).toEqual([
    'cursor -1200 5',
    ...['mouse 2 0', 'mouse 4 0', 'mouse 2 0', 'mouse 4 0'],
  ]);
  expect(await send('desktop_scroll', { x: 1280, y: 0, deltaY: 240 })).toEqual([
    'cursor 0 0',
    'mouse 800 -240',
  ]);
});

test('keys are released in reverse, and a refusal by Windows is an error', async () => {
  const { send, session } = await windows();
  expect(await send('desktop_key', { combo: 'left+ctrl' })).toEqual([
    'key 0 11 0',
    'key 1 25 0',
    'key 3 25 0',
    'key 2 11 0',
  ]);
  vi.stubEnv('USER32_LOCKED', '1');
  expect((await session.call('desktop_key', { combo: 'enter' })).error?.message).toContain('may be locked');
});
