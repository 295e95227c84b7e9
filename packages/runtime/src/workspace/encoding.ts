import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';

/** How a text is saved. */
export interface TextFormat {
  encoding: string;
  bom: boolean;
}

/** UTF-32 comes first, since its little-endian mark begins with that of UTF-16. */
const marks = {
  'utf-32le': 'fffe0000',
  'utf-32be': '0000feff',
  'utf-16le': 'fffe',
  'utf-16be': 'feff',
  'utf-8': 'efbbbf',
};

/**
 * What a file without a mark may be saved in: the detector's names, with those that the decoder and ripgrep share.
 * Each further one, such as the Mac and DOS pages, would make the guess worse on short texts.
 */
const latin = {
  cp1250: 'windows-1250',
  cp1252: 'windows-1252',
  cp1254: 'windows-1254',
  cp1257: 'windows-1257',
  'iso8859-2': 'iso-8859-2',
};
const all = {
  ...latin,
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  'utf-32-le': 'utf-32le',
  'utf-32-be': 'utf-32be',
  cp932: 'shift_jis',
  euc_jis_2004: 'euc-jp',
  gb18030: 'gb18030',
  big5hkscs: 'big5',
  cp949: 'euc-kr',
  'koi8-r': 'koi8-r',
  cp874: 'windows-874',
  cp1251: 'windows-1251',
  cp1253: 'windows-1253',
  cp1255: 'windows-1255',
  cp1256: 'windows-1256',
};

/** Windows-1252 is by far the most common, so it wins with this share of the best score. */
const westernShare = 0.75;
const sampleBytes = 2 ** 15;

export const isWide = (encoding: string): boolean => /^utf-(16|32)/.test(encoding);
export const isLegacy = (encoding: string): boolean => !encoding.startsWith('utf');

function detect(sample: Buffer, among: Record<string, string>): string | undefined {
  // Its models take a tenth of a second to load, which a workspace in UTF-8 should never pay.
  const { chardet }: typeof import('jschardet') = createRequire(import.meta.url)('jschardet');
  const options = { includeEncodings: Object.keys(among), compatNames: false, ignoreThreshold: true };
  const [best, ...others] = chardet.detectAll(sample, options);
  const least = westernShare * (best?.confidence ?? 0);
  const western = others.find(({ encoding, confidence }) => encoding === 'cp1252' && confidence >= least);
  return among[(western ?? best)?.encoding ?? ''];
}

/** The lines that tell encodings apart. Among pages of code, the detector would overlook one comment in Russian. */
function evidenceIn(bytes: Buffer): Buffer {
  const text = bytes.toString('latin1');
  const telling = /[\x80-\xff]|coding[:=]|charset=/g;
  let sample = '';
  for (let found = telling.exec(text); found && sample.length < sampleBytes; found = telling.exec(text)) {
    const before = text.slice(Math.max(found.index - 200, 0), found.index);
    const rest = /^.*/.exec(text.slice(found.index, found.index + sampleBytes))?.[0] ?? '';
    sample += `${before.split(/[\r\n]/).at(-1)}${rest}\n`;
    telling.lastIndex = found.index + rest.length;
  }
  // The colours of a log would make the detector take it for binary.
  return Buffer.from(sample.replace(/[^\n -\xff]/g, ' '), 'latin1');
}

/** A detector rules UTF-8 out for one stray byte, though other encodings hardly ever form its sequences by chance. */
function isMostlyUtf8(sample: Buffer): boolean {
  const characters = sample.toString().match(/\P{ASCII}/gu) ?? [];
  return 2 * characters.filter((character) => character === '\ufffd').length <= characters.length;
}

/**
 * How these bytes are saved, or undefined if they are no text. `earlier` is the encoding of the file before a
 * change, which a few other characters must not turn into another guess.
 */
export function formatOf(bytes: Buffer, earlier?: string): TextFormat | undefined {
  const start = bytes.toString('hex', 0, 4);
  const marked = Object.entries(marks).find(([, mark]) => start.startsWith(mark))?.[0];
  if (marked) return { encoding: marked, bom: true };
  const encoding = bytes.includes(0) ? wideEncodingOf(bytes, earlier) : narrowEncodingOf(bytes, earlier);
  return encoding ? { encoding, bom: false } : undefined;
}

function wideEncodingOf(bytes: Buffer, earlier?: string): string | undefined {
  const sample = bytes.subarray(0, sampleBytes);
  // Almost any bytes read as Chinese in UTF-16, so a few NULs in a log must not bring it up.
  const hasManyNuls = 8 * sample.filter((byte) => byte === 0).length >= sample.length;
  return [hasManyNuls ? detect(sample, all) : undefined, earlier].find(
    (encoding) => encoding && isWide(encoding),
  );
}

function narrowEncodingOf(bytes: Buffer, earlier?: string): string | undefined {
  if (isUtf8(bytes)) return 'utf-8';
  if (earlier && isLegacy(earlier)) return earlier;
  const sample = evidenceIn(bytes);
  if (isMostlyUtf8(sample)) return 'utf-8';
  // Accents stand among ASCII letters. Other scripts come in whole words.
  const among = /[\x80-\xff]{3}/.test(sample.toString('latin1')) ? all : latin;
  return detect(sample, among) ?? latin.cp1252;
}
