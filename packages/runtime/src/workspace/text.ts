import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { CountersignError } from '../countersign-error.ts';

/** How a text is saved. */
export interface TextFormat {
  encoding: string;
  bom: boolean;
}

export interface DecodedText extends TextFormat {
  /** Without its byte order mark. */
  text: string;
}

/** UTF-32 comes first, since its little-endian mark begins with that of UTF-16. */
const marks = {
  'utf-32le': 'fffe0000',
  'utf-32be': '0000feff',
  'utf-16le': 'fffe',
  'utf-16be': 'feff',
  'utf-8': 'efbbbf',
};

/** The format that a file's bytes declare. Windows-1252 stands in for every legacy encoding: it keeps each byte. */
function formatOf(bytes: Uint8Array): TextFormat {
  const start = Buffer.from(bytes.subarray(0, 4)).toString('hex');
  const marked = Object.entries(marks).find(([, mark]) => start.startsWith(mark))?.[0];
  const encoding = marked ?? 'utf-8';
  if (encoding === 'utf-8' && !isUtf8(bytes)) return { encoding: 'windows-1252', bom: false };
  return { encoding, bom: marked !== undefined };
}

/** Undefined for a binary file. What it returns encodes to the very same bytes. */
export function decodeText(bytes: Uint8Array): DecodedText | undefined {
  const format = formatOf(bytes);
  const text = iconv.decode(bytes, format.encoding);
  if (text.includes('\0')) return undefined;
  return format.encoding === 'utf-8' || encode(text, format).equals(bytes) ? { text, ...format } : undefined;
}

/** Decodes a file piece by piece, in the format of its first bytes. In a wide one, a byte 10 need not be an LF. */
export function streamDecoder(
  head: Buffer,
  whole: boolean,
): { decode(bytes: Buffer): string; wide: boolean } {
  const { encoding } = formatOf(whole ? head : wholeCharacters(head));
  const decoder = iconv.getDecoder(encoding);
  return { decode: (bytes) => decoder.write(bytes), wide: /^utf-(16|32)/.test(encoding) };
}

/** A slice of a file without the UTF-8 characters that its edges may have cut through. */
export function wholeCharacters(bytes: Buffer): Buffer {
  const start = bytes.findIndex((byte) => byte >> 6 !== 0b10);
  const last = bytes.findLastIndex((byte) => byte >> 6 !== 0b10);
  return bytes.subarray(Math.max(start, 0), (bytes[last] ?? 0) < 0x80 ? last + 1 : last);
}

/** Throws rather than write a character that the encoding would turn into another. */
export function encodeText(text: string, like: TextFormat): Buffer {
  const holds = (part: string): boolean =>
    like.encoding.startsWith('utf')
      ? part.isWellFormed()
      : iconv.decode(iconv.encode(part, like.encoding), like.encoding) === part;
  if (holds(text)) return encode(text, like);
  const lost = [...new Set(text)].find((character) => !holds(character));
  throw new CountersignError(
    'unencodable',
    `The file is saved as ${like.encoding}, which cannot hold ${JSON.stringify(lost)}. Use an escape or another character, or convert the file first.`,
  );
}

function encode(text: string, { encoding, bom }: TextFormat): Buffer {
  return iconv.encode(text, encoding, { addBOM: bom });
}
