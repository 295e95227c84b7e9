import type { Message } from '@countersign/protocol';
import { copyJson } from '../json.ts';
import { loadMessages, nextPosition, type StoredMessage, saveMessage } from '../store/timeline.ts';
import type { SessionCore } from './session-core.ts';

/** The messages of a session, for a model loop that keeps them here. Clients show them between the calls. */
export class Conversation {
  readonly #core: SessionCore;

  constructor(core: SessionCore) {
    this.#core = core;
  }

  /** Adds a message, or replaces the one with its id. With no `position` it goes to the end. */
  async put(
    message: Omit<Message, 'position'> & { position?: number },
    options: Omit<StoredMessage, 'message'> = {},
  ): Promise<Message> {
    const placed = copyJson({ ...message, position: message.position ?? nextPosition() }, 'The message');
    await this.#core.store.commit((tx) => saveMessage(tx, this.#core.id, { ...options, message: placed }));
    return placed;
  }

  /** Sends more text of a message that was put with `streaming: true`. It is stored by the next `put`. */
  stream(id: string, text: string): void {
    this.#core.live.write({ type: 'text', id, text });
  }

  /** Every message that has not been rewound, oldest first. */
  list<Data>(): Promise<StoredMessage<Data>[]> {
    return loadMessages(this.#core.store, this.#core.id);
  }
}
