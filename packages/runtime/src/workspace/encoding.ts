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
 * What a file may be saved in that has no mark and is not UTF-8: the detector's names, with those that the decoder
 * and ripgrep share. Each further one, such as the Mac and DOS pages, would make the guess worse on short texts.
 */
const legacy: Record<string, string> = {
  cp1250: 'windows-1250',
  cp1251: 'windows-1251',
  cp1252: 'windows-1252',
  cp1253: 'windows-1253',
  cp1254: 'windows-1254',
  cp1255: 'windows-1255',
  cp1256: 'windows-1256',
  cp874: 'windows-874',
  'koi8-r': 'koi8-r',
  cp932: 'shift_jis',
  euc_jis_2004: 'euc-jp',
  gb18030: 'gb18030',
  big5hkscs: 'big5',
  cp949: 'euc-kr',
};

/** As much as the detector reads. */
const sampleBytes = 200_000;
const leastEvidence = 0.75;

export const isWide = (encoding: string): boolean => /^utf-(16|32)/.test(encoding);
export const isLegacy = (encoding: string): boolean => !encoding.startsWith('utf');

function legacyEncodingOf(bytes: Buffer): string {
  // Its models take a tenth of a second to load, which a workspace in UTF-8 should never pay.
  const { chardet }: typeof import('jschardet') = createRequire(import.meta.url)('jschardet');
  const sample = bytes.subarray(0, sampleBytes);
  const guess = chardet.detect(sample, { includeEncodings: Object.keys(legacy), compatNames: false });
  // A few letters fit any encoding. The fewer different ones, the surer a guess must be to beat the most common.
  const letters = new Set(sample.filter((byte) => byte > 0x7f)).size;
  return (guess.confidence * letters > leastEvidence && legacy[guess.encoding ?? '']) || 'windows-1252';
}

/**
 * How these bytes are saved, or undefined if they are no text. `earlier` is the encoding of the file before a
 * change, which a few other characters must not turn into another guess.
 */
export function formatOf(bytes: Buffer, earlier?: string): TextFormat | undefined {
  const start = bytes.toString('hex', 0, 4);
  const marked = Object.entries(marks).find(([, mark]) => start.startsWith(mark))?.[0];
  if (marked) return { encoding: marked, bom: true };
  if (bytes.includes(0)) return undefined;
  if (isUtf8(bytes)) return { encoding: 'utf-8', bom: false };
  return { encoding: earlier && isLegacy(earlier) ? earlier : legacyEncodingOf(bytes), bom: false };
}
