import { expect, test } from 'vitest';
import { fixture } from '../../../../../test/support/fixture.ts';

test('the pack is off until the host asks for it', async () => {
  const { session } = await fixture();
  expect((await session.call('time', {})).status).toBe('failed');
});

test('each tool gives the exact answer, also in plan mode', async () => {
  const { session } = await fixture({ toolPack: true, mode: 'plan' });
  const answers: [string, object, string][] = [
    [
      'text',
      { operation: 'count', text: 'é 😀\r\nb\r\n' },
      '{"characters":8,"words":3,"lines":2,"bytes":12}',
    ],
    ['text', { operation: 'sort_lines', text: 'b\r\na\r\n' }, 'a\r\nb\r\n'],
    ['text', { operation: 'unique_lines', text: 'b\na\nb' }, 'b\na'],
    ['text', { operation: 'upper', text: 'straße' }, 'STRASSE'],
    ['text', { operation: 'base64_encode', text: 'é' }, 'w6k='],
    ['text', { operation: 'base64_decode', text: 'w6k=' }, 'é'],
    ['text', { operation: 'url_encode', text: 'a&b é' }, 'a%26b%20%C3%A9'],
    [
      'json',
      { text: '\uFEFF{"id":9007199254740993,"a":[1.0]}' },
      '{\n  "id": 9007199254740993,\n  "a": [\n    1.0\n  ]\n}',
    ],
    [
      'json',
      { operation: 'minify', text: '{ "a/b": [0, { "__proto__": 1e999 }] }', pointer: '/a~1b/1' },
      '{"__proto__":1e999}',
    ],
    ['json', { text: '{"b":{},"2":[],"1":null}' }, '{\n  "b": {},\n  "2": [],\n  "1": null\n}'],
    ['hash', { text: 'abc' }, 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad'],
    ['hash', { text: 'abc', algorithm: 'md5', encoding: 'base64' }, 'kAFQmDzST7DWlj99KOF/cg=='],
  ];
  for (const [tool, input, expected] of answers)
    expect((await session.call(tool, input)).text).toBe(expected);

  const { data } = await session.call('time', {
    time: '2024-03-31T02:30:00+01:00',
    time_zone: 'Europe/Paris',
  });
  expect(data).toEqual({
    utc: '2024-03-31T01:30:00.000Z',
    unix: 1711848600,
    local: expect.stringMatching(/^Sunday.* 31 March 2024.* 03:30:00 GMT\+02:00$/),
  });
});

test('bad or unbounded input is an error that names the cause', async () => {
  const { session } = await fixture({ toolPack: true });
  const errors: [string, object, string][] = [
    ['text', { operation: 'base64_decode', text: '*' }, 'not valid input for base64_decode'],
    ['text', { operation: 'url_decode', text: '%' }, 'not valid input for url_decode'],
    ['hash', { text: 'a'.repeat(100_001) }, '100000'],
    ['json', { text: '{"a":1,}' }, 'position 7'],
    ['json', { text: '['.repeat(20_000) + ']'.repeat(20_000) }, 'more than 64 levels'],
    ['json', { text: '{"a":1}', pointer: '/constructor' }, 'Keys there include: a'],
    ['time', { time: '2024-02-30T00:00:00Z' }, 'ISO'],
    ['time', { time: '2024-02-01' }, 'with seconds and an offset'],
    ['time', { time: 1_700_000_000_000 }, 'not milliseconds'],
    ['time', { time_zone: 'Mars/Olympus' }, 'not a time zone'],
  ];
  for (const [tool, input, expected] of errors)
    expect((await session.call(tool, input)).error?.message).toContain(expected);
});
