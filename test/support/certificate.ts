import { execFileSync } from 'node:child_process';

/** A key and a self-signed certificate for `docs.test`, `other.test` and `rebound.test`, in one PEM text. */
export const certificate = execFileSync(
  'openssl',
  [
    ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -keyout - -subj /CN=test'.split(
      ' ',
    ),
    ...['-addext', 'subjectAltName=DNS:docs.test,DNS:other.test,DNS:rebound.test,IP:127.0.0.1'],
  ],
  { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] },
);
