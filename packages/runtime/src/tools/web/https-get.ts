import type { IncomingMessage } from 'node:http';
import { get } from 'node:https';
import { isIP, type LookupFunction } from 'node:net';
import { PassThrough, pipeline, type Transform } from 'node:stream';
import { constants, createBrotliDecompress, createUnzip, createZstdDecompress } from 'node:zlib';
import { CountersignError, messageOf } from '../../countersign-error.ts';
import { hostOf, isPublicAddress } from './address.ts';
import type { WebSettings } from './options.ts';

export const maxUrlLength = 8192;

const headers = {
  'user-agent': 'Mozilla/5.0 (compatible; Countersign)',
  accept: 'text/markdown, text/html;q=0.9, */*;q=0.8',
  'accept-encoding': 'gzip, br',
};

/** As in browsers. A site's cookies and security policy alone can pass Node's 16 KB. */
const maxHeaderSize = 2 ** 18;

const unzip = (): Transform => createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });

const decompressors = new Map<string, () => Transform>([
  ['gzip', unzip],
  ['x-gzip', unzip],
  ['deflate', unzip],
  ['br', createBrotliDecompress],
  ['zstd', createZstdDecompress],
]);

/** The start of a response, decompressed. */
export interface Body {
  bytes: Uint8Array;
  complete: boolean;
}

/** One request, with no redirect followed. It connects only to addresses that it has checked. */
export async function httpsGet(
  url: URL,
  settings: WebSettings,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  try {
    const addresses = await checkedAddresses(url, settings);
    signal.throwIfAborted();
    // The socket never looks the name up itself, so a second answer cannot send it elsewhere.
    const lookup: LookupFunction = (_host, _options, done) =>
      setImmediate(() =>
        done(
          null,
          addresses.map((address) => ({ address, family: isIP(address) })),
        ),
      );
    // No shared agent: the process's own may go through a proxy, which would look the name up again.
    const options = {
      headers,
      maxHeaderSize,
      lookup,
      signal,
      ca: settings.ca,
      agent: false,
      autoSelectFamily: true,
    };
    return await new Promise((resolve, reject) => get(url, options, resolve).on('error', reject));
  } catch (error) {
    throw networkError(`Could not reach ${url.host}`, error);
  }
}

async function checkedAddresses(url: URL, { resolve, internalHosts }: WebSettings): Promise<string[]> {
  const literal = url.hostname.replace(/^\[|\]$/g, '');
  const addresses = isIP(literal) ? [literal] : await resolve(url.hostname);
  if (addresses.length === 0) throw new Error('the name has no address');
  if (internalHosts.includes(hostOf(url)) || addresses.every(isPublicAddress)) return addresses;
  throw new CountersignError(
    'private-address',
    `${url.hostname} leads to a private network address, so it was not contacted. Use a public site.`,
  );
}

export async function readBody(response: IncomingMessage, maxBytes: number): Promise<Body> {
  const encoding = response.headers['content-encoding']?.toLowerCase() ?? '';
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    // Servers also write `none` or a charset there, which browsers pass over.
    const decompressor = decompressors.get(encoding) ?? (() => new PassThrough());
    // An error anywhere in the pipeline also ends the loop.
    for await (const chunk of pipeline(response, decompressor(), () => {})) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) break;
    }
  } catch (error) {
    throw networkError('Could not read the response', error);
  } finally {
    response.destroy();
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, maxBytes)), complete: size <= maxBytes };
}

function networkError(what: string, cause: unknown): CountersignError {
  if (cause instanceof CountersignError) return cause;
  const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
  return new CountersignError('network', `${what}: ${reason}. Check the URL, or try again later.`, {
    cause,
    retryable: true,
  });
}

export function parseUrl(text: string, base?: URL): URL {
  const url = URL.parse(text, base);
  if (url && url.href.length <= maxUrlLength) return url;
  throw new CountersignError(
    'bad-url',
    `${text.slice(0, 200)} is not a URL. Give a whole one that starts with https:// and has at most ${maxUrlLength} characters.`,
  );
}
