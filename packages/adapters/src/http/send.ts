import { MIMEType } from 'node:util';
import { CountersignError, decodeText, messageOf, type ToolOutput } from '@countersign/runtime';
import { wasNeverSent } from '../never-sent.ts';
import { type Credentials, redact } from './credentials.ts';
import type { Method, PlannedRequest } from './request.ts';

export interface Sending extends PlannedRequest {
  method: Method;
  credentials: Credentials;
  idempotencyKey: string;
  maxBytes: number;
  signal: AbortSignal;
}

export interface HttpData {
  status: number;
  /** Parsed, if the response is JSON. */
  body?: unknown;
}

const mayHaveHappened = 'The request may have had its effect. Check before you repeat it.';

function requestOf({ method, url: shown, body, credentials, idempotencyKey, signal }: Sending): Request {
  const url = new URL(shown);
  for (const [name, value] of Object.entries(credentials.query ?? {})) url.searchParams.set(name, value);
  const headers = new Headers({ accept: 'application/json, */*;q=0.5' });
  if (body) headers.set('content-type', 'application/json');
  if (method !== 'GET') headers.set('idempotency-key', idempotencyKey);
  try {
    for (const [name, value] of Object.entries(credentials.headers ?? {})) headers.set(name, value);
  } catch {
    throw new CountersignError(
      'no-credentials',
      "One of the host's credentials is not a valid header. Tell the user.",
    );
  }
  // A redirect would take the credentials, and the yes, to an address that nobody saw.
  return new Request(url, {
    method,
    headers,
    body: body && JSON.stringify(body),
    redirect: 'manual',
    signal,
  });
}

/** By the charset that the server names, and otherwise as a file is read. */
function decode(bytes: Buffer, contentType: string | null): string | undefined {
  try {
    return new TextDecoder(new MIMEType(contentType ?? '').params.get('charset') ?? '').decode(bytes);
  } catch {
    return decodeText(bytes)?.text;
  }
}

/** A part of a response could end in the middle of a secret, so it is whole or left out. */
async function textOf(response: Response, maxBytes: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) return `[The response is larger than ${maxBytes} bytes, and is left out.]`;
    chunks.push(chunk);
  }
  return (
    decode(Buffer.concat(chunks), response.headers.get('content-type')) ??
    `[The response is ${size} bytes that are not text.]`
  );
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function networkFailure(error: unknown, { method, url, credentials }: Sending): CountersignError {
  const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
  const said = `${url.host} gave no response (${redact(cause?.code ?? messageOf(cause ?? error), credentials)}).`;
  return method === 'GET' || wasNeverSent(error)
    ? new CountersignError('network', `${said} Nothing was changed.`, { retryable: true })
    : new CountersignError('unknown-outcome', `${said} ${mayHaveHappened}`);
}

export async function send(sending: Sending): Promise<ToolOutput<HttpData>> {
  const { method, credentials, maxBytes } = sending;
  const response = await fetch(requestOf(sending)).catch((error) => {
    throw networkFailure(error, sending);
  });
  const { status, ok } = response;
  const body = redact(await textOf(response, maxBytes).catch(() => '[The response broke off.]'), credentials);
  const data = { status, body: jsonOf(body) };
  const text = [`HTTP ${status}`, status >= 300 && status < 400 && 'Redirects are not followed.', body]
    .filter(Boolean)
    .join('\n');
  if (ok) return { text, data };
  // A gateway says so when the server behind it gave no answer, which it may have done after the work.
  if (method !== 'GET' && (status === 502 || status === 504))
    throw new CountersignError('unknown-outcome', `${text}\n${mayHaveHappened}`, { data });
  const retryable = status === 429 || (status >= 500 && method === 'GET');
  throw new CountersignError('http-error', text, { data, retryable });
}
