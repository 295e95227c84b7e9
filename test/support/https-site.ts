import { once } from 'node:events';
import type { RequestListener } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { certificate } from './certificate.ts';

/** An HTTPS server on a loopback port, until the test ends. It counts connections and lists what was asked. */
export async function httpsSite(listener: RequestListener) {
  const seen = { connections: 0, requests: [] as string[] };
  const server = createServer({ key: certificate, cert: certificate }, (request, response) => {
    seen.requests.push(request.url ?? '');
    listener(request, response);
  });
  await once(server.on('connection', () => seen.connections++).listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const { port } = server.address() as AddressInfo;
  return { seen, url: (path = '/', host = 'docs.test') => `https://${host}:${port}${path}` };
}
