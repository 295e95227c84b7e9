import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText, encodeText, streamDecoder } from './text.ts';

test('whatever decodes encodes to the same bytes', async () => {
  const mark = fc.constantFrom('', 'efbbbf', 'efbbbfefbbbf', 'fffe', 'feff', 'fffe0000');
  const body = fc.oneof(
    fc.uint8Array({ min: 1 }),
    fc.string({ unit: 'binary' }).map((text) => Buffer.from(text)),
  );
  await fc.assert(
    fc.property(mark, body, (start, rest) => {
      const bytes = Buffer.concat([Buffer.from(start, 'hex'), rest]);
      const decoded = decodeText(bytes);
      fc.pre(decoded !== undefined);
      expect(encodeText(decoded.text, decoded)).toEqual(bytes);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.for([
  ['c3a9', 'é', 'utf-8', false],
  ['efbbbfc3a9', 'é', 'utf-8', true],
  ['fffee900', 'é', 'utf-16le', true],
  ['feff00e9', 'é', 'utf-16be', true],
  ['fffe0000e9000000', 'é', 'utf-32le', true],
  [
    '4c6520636166e920636ffb74652031208020e020656d706f72746572',
    'Le café coûte 1 € à emporter',
    'windows-1252',
    false,
  ],
] as const)('%s is %s in %s', ([hex, text, encoding, bom]) => {
  expect(decodeText(Buffer.from(hex, 'hex'))).toEqual({ text, encoding, bom });
});

test('a NUL makes a file binary', () => {
  expect(decodeText(Buffer.from('a\0b'))).toBeUndefined();
  expect(
    decodeText(Buffer.from('# Notes\nDie Größe für Müller, café\0\nretries = 1\nend\n')),
  ).toBeUndefined();
});

test('text that the encoding cannot hold is refused by name', () => {
  expect(() => encodeText('a→', { encoding: 'windows-1252', bom: false })).toThrow(/windows-1252.*→/);
  expect(() => encodeText('a\ud800', { encoding: 'utf-8', bom: false })).toThrow(/cannot hold/);
});

test.for(['café = 1', 'à la', '© 2020', '£5', 'Åsa', 'é 1;\n'.repeat(60)])(
  'a few letters are read as Windows-1252: %#',
  (text) => expect(decodeText(iconv.encode(text, 'windows-1252'))?.text).toBe(text),
);

const code = 'function add(a, b) {\n  return a + b;\n}\n'.repeat(50);

test.for([
  ['shift_jis', '設定ファイルを読み込み、結果を表示します'],
  ['euc-jp', '設定ファイルを読み込み、結果を表示します'],
  ['gb18030', '读取配置文件并返回结果'],
  ['big5', '這個函式會讀取使用者的設定檔，然後傳回結果'],
  ['euc-kr', '설정 파일을 읽고 결과를 돌려줍니다'],
  ['windows-1250', 'Načte nastavení a vrátí výsledek, když může'],
  ['windows-1251', 'Читает настройки и возвращает результат'],
  ['windows-1252', 'Gibt die Größe für jede Datei zurück'],
  ['windows-1253', 'Διαβάζει τις ρυθμίσεις του χρήστη'],
  ['koi8-r', 'Читает настройки и возвращает результат'],
] as const)('comments among code tell %s', ([encoding, comment]) => {
  const text = `// ${comment}\nconst total = add(1, 2);\n`.repeat(3);
  expect(decodeText(iconv.encode(text, encoding))).toEqual({ text, encoding, bom: false });
});

function edited(hex: string, change: (text: string) => string, encoding?: string): string {
  const decoded = decodeText(Buffer.from(hex, 'hex'), encoding);
  return decoded ? encodeText(change(decoded.text), decoded).toString('hex') : 'binary';
}

test('stray bytes in marked UTF-8 stay where they are, until a change removes them', () => {
  const file = 'efbbbfc3a9e92061ff20c3a9c3a99662';
  expect(decodeText(Buffer.from(file, 'hex'))?.text).toBe('é\ufffd a\ufffd éé\ufffdb');
  expect(edited(file, (text) => `x${text}ü`)).toBe(`efbbbf78${file.slice(6)}c3bc`);
  expect(edited(file, (text) => text.replace('a\ufffd', 'c'))).toBe('efbbbfc3a9e9206320c3a9c3a99662');
  expect(() => edited(file, (text) => `x${text.replace('a\ufffd', '')}x`)).toThrow(/one place at a time/);
});

test('a character that an encoding spells in two ways keeps each spelling', () => {
  // Both are ≒.
  expect(edited('81e0618790', (text) => text.replace('a', 'bc'), 'shift_jis')).toBe('81e062638790');
});

test('a file that starts with ASCII is decoded by what follows', () => {
  const { decode } = streamDecoder(Buffer.from(code), false);
  const line = 'Читает настройки и возвращает результат\n';
  expect(decode(Buffer.from(code)) + decode(iconv.encode(line, 'windows-1251'))).toBe(code + line);
});
