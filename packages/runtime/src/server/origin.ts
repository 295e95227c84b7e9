import { CountersignError } from '../countersign-error.ts';

const loopback = ['localhost', '127.0.0.1', '[::1]'];

/** Keeps other sites' pages out, whether they come straight or through a name that was rebound to this machine. */
export class OriginGuard {
  readonly #origins: Set<string>;
  readonly #hosts: Set<string>;

  constructor(origins: readonly string[], hosts: readonly string[]) {
    const urls = origins.map((origin) => new URL(origin));
    this.#origins = new Set(urls.map((url) => url.origin));
    this.#hosts = new Set([
      ...loopback,
      ...hosts.map((host) => host.toLowerCase()),
      ...urls.map((url) => url.hostname),
    ]);
  }

  isListed(origin: string): boolean {
    return this.#origins.has(origin);
  }

  checkHost(host = ''): void {
    if (this.#hosts.has(host.toLowerCase().replace(/:\d+$/, ''))) return;
    throw new CountersignError(
      'forbidden-host',
      `The Host ${host} is not allowed. Add it to the server's \`hosts\`.`,
    );
  }

  /** A request with no Origin does not come from another site's page. */
  checkOrigin(origin: string | undefined, host = ''): void {
    if (origin === undefined || this.isListed(origin) || URL.parse(origin)?.host === host.toLowerCase())
      return;
    throw new CountersignError(
      'forbidden-origin',
      `The Origin ${origin} is not allowed. Add it to the server's \`origins\`.`,
    );
  }
}
