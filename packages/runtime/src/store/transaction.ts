import type { SessionEvent } from '@countersign/protocol';
import type { Sql } from './driver.ts';

/** The last event and the last audit row. Reading it under the write lock orders all processes. */
export interface Head {
  event_seq: number;
  audit_seq: number;
  audit_hash: string;
}

export interface StoredEvent {
  scope: string;
  event: SessionEvent;
  json: string;
}

export interface Transaction extends Sql {
  head: Head;
  /** Told to listeners once the transaction is on disk. */
  events: StoredEvent[];
}
