import { randomBytes } from 'node:crypto';
import type { Role } from '@countersign/protocol';
import { localUser } from '../sessions/open-sessions.ts';
import { sha256 } from '../sha256.ts';
import type { Authenticate, Principal } from './principal.ts';

export type Tokens = Record<Role, string>;

export function bearerToken(request: Request): string | undefined {
  return request.headers.get('authorization')?.match(/^Bearer +(.+)$/i)?.[1];
}

/** One random token for each role, good for every session until the process ends. */
export function randomTokens(): { tokens: Tokens; authenticate: Authenticate } {
  // Looking up a hash takes the same time however much of a guess is right.
  const principals = new Map<string, Principal>();
  function issue(role: Role, id: string): string {
    const token = randomBytes(24).toString('base64url');
    principals.set(sha256(token), { id, roles: [role], sessions: '*', owner: localUser });
    return token;
  }
  return {
    tokens: {
      approver: issue('approver', localUser),
      agent: issue('agent', 'agent'),
      viewer: issue('viewer', 'viewer'),
    },
    authenticate: (request) => principals.get(sha256(bearerToken(request) ?? '')),
  };
}
