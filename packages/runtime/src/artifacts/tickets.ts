import { randomBytes } from 'node:crypto';
import type { ArtifactKind } from '@countersign/protocol';
import { LRUCache } from 'lru-cache';

export interface Ticket {
  kind: ArtifactKind;
  read(): Promise<string>;
}

/** A frame cannot send a token, so it shows a ticket, which opens one version of one artifact for a minute. */
export class Tickets {
  #issued: LRUCache<string, Ticket> | undefined;

  issue(ticket: Ticket): string {
    const secret = randomBytes(24).toString('base64url');
    this.#issued ??= new LRUCache({ max: 10_000, ttl: 60_000 });
    this.#issued.set(secret, ticket);
    return secret;
  }

  find(secret: string): Ticket | undefined {
    return this.#issued?.get(secret);
  }
}
