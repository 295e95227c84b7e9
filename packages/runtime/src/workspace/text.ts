import { isAscii, isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { CountersignError } from '../countersign-error.ts';
import { formatOf, isLegacy, isWide, type TextFormat } from './encoding.ts';
import { keptSpellings } from './spellings.ts';

export interface DecodedText extends TextFormat {
  /** Without its byte order mark. */
  text: string;
  /** The file itself, where the text does not tell all its bytes. */
  bytes?: Buffer;
}

/**
 * Undefined for a binary file. What it returns encodes to the very same bytes. `earlier` is the encoding that the
 * file had before a change.
 */
export function decodeText(file: Uint8Array, earlier?: string): DecodedText | undefined {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.length);
  const format = formatOf(bytes, earlier);
  if (!format) return undefined;
  const text = iconv.decode(bytes, format.encoding);
  if (text.includes('\0')) return undefined;
  const isExact = format.encoding === 'utf-8' ? isUtf8(bytes) : encode(text, format).equals(bytes);
  if (isExact) return { text, ...format };
  return isWide(format.encoding) ? undefined : { text, ...format, bytes };
}

/**
 * Decodes a file piece by piece. The first piece that is not plain ASCII decides the encoding. In a wide one, a
 * byte 10 need not be an LF.
 */
export function streamDecoder(
  head: Buffer,
  whole: boolean,
): { decode(bytes: Buffer): string; wide: boolean } {
  const encodingOf = (piece: Buffer): string =>
    formatOf(whole ? piece : wholeCharacters(piece))?.encoding ?? 'utf-8';
  const encoding = isAscii(head) && !head.includes(0) ? undefined : encodingOf(head);
  let decoder = encoding === undefined ? undefined : iconv.getDecoder(encoding);
  return {
    decode(bytes) {
      if (!decoder && isAscii(bytes)) return bytes.toString('latin1');
      decoder ??= iconv.getDecoder(encodingOf(Buffer.from(bytes.filter((byte) => byte !== 0))));
      return decoder.write(bytes);
    },
    wide: encoding !== undefined && isWide(encoding),
  };
}

/** A slice of a file without the UTF-8 characters that its edges may have cut through. */
export function wholeCharacters(bytes: Buffer): Buffer {
  const start = bytes.findIndex((byte) => byte >> 6 !== 0b10);
  const last = bytes.findLastIndex((byte) => byte >> 6 !== 0b10);
  return bytes.subarray(Math.max(start, 0), (bytes[last] ?? 0) < 0x80 ? last + 1 : last);
}

/** A text saved as another was. Throws rather than write a character that the encoding would turn into another. */
export function encodeText(text: string, like: TextFormat | DecodedText): Buffer {
  if (!('bytes' in like && like.bytes)) return encodeStrictly(text, like);
  const { encoding } = like;
  const pieces = [encode('', like)];
  let done = 0;
  for (const { index, character, bytes } of keptSpellings({ ...like, bytes: like.bytes }, text)) {
    pieces.push(encodeStrictly(text.slice(done, index), { encoding, bom: false }), bytes);
    done = index + character.length;
  }
  return Buffer.concat([...pieces, encodeStrictly(text.slice(done), { encoding, bom: false })]);
}

function encodeStrictly(text: string, format: TextFormat): Buffer {
  const { encoding } = format;
  const holds = (part: string): boolean =>
    isLegacy(encoding) ? iconv.decode(iconv.encode(part, encoding), encoding) === part : part.isWellFormed();
  if (holds(text)) return encode(text, format);
  const lost = [...new Set(text)].find((character) => !holds(character));
  throw new CountersignError(
    'unencodable',
    `The file is saved as ${encoding}, which cannot hold ${JSON.stringify(lost)}. Use an escape or another character, or convert the file first.`,
  );
}

function encode(text: string, { encoding, bom }: TextFormat): Buffer {
  return iconv.encode(text, encoding, { addBOM: bom });
}
