import type { Live } from '@countersign/protocol';

interface Stream {
  type: Live['type'];
  tail: string;
  unsent: string;
  /** More arrived than is kept, so listeners must replace what they have. */
  overflowed: boolean;
  relayed: boolean;
}

const flushMs = 30;
const maxChars = { output: 64_000, text: 1_000_000 };
/** What fits in one of the database's notices, even if every character needs an escape. */
const relayChars = 1000;
const maxRelayedChars = 16 * relayChars;

/** Text that streams to clients and is not stored. However fast it comes, it costs bounded memory and frames. */
export class LiveText {
  readonly listeners = new Set<(live: Live) => void>();
  readonly #streams = new Map<string, Stream>();
  readonly #relay: (live: Live) => void;
  #timer: NodeJS.Timeout | undefined;

  /** `relay` passes text on to the other processes. */
  constructor(relay: (live: Live) => void) {
    this.#relay = relay;
  }

  write({ type, id, text, replace }: Live, relayed = false): void {
    const key = `${type}:${id}`;
    const stream = this.#streams.getOrInsert(key, { type, tail: '', unsent: '', overflowed: false, relayed });
    if (replace) Object.assign(stream, { tail: '', unsent: '', overflowed: true });
    stream.unsent += text;
    if (stream.unsent.length > 2 * maxChars[type]) {
      Object.assign(stream, { tail: '', unsent: stream.unsent.slice(-maxChars[type]), overflowed: true });
    }
    this.#timer ??= setTimeout(() => this.#flush(), flushMs).unref();
  }

  /** Ends a stream, and gives the end of its text. */
  end(type: Live['type'], id: string): string {
    if (this.#streams.size === 0) return '';
    const stream = this.#streams.get(`${type}:${id}`);
    this.#streams.delete(`${type}:${id}`);
    return stream ? (stream.tail + stream.unsent).slice(-maxChars[type]) : '';
  }

  /** What a client that has just subscribed has missed. */
  soFar(): Live[] {
    return [...this.#streams].map(([key, { type, tail }]) => ({
      type,
      id: idOf(key, type),
      text: tail,
      replace: true,
    }));
  }

  #flush(): void {
    this.#timer = undefined;
    for (const [key, stream] of this.#streams) {
      const { type, unsent: text, overflowed } = stream;
      if (text === '' && !overflowed) continue;
      const live: Live = { type, id: idOf(key, type), text, replace: overflowed || undefined };
      Object.assign(stream, {
        tail: (stream.tail + text).slice(-maxChars[type]),
        unsent: '',
        overflowed: false,
      });
      for (const listener of this.listeners) listener(live);
      if (!stream.relayed) this.#relayInPieces(live);
    }
  }

  #relayInPieces(live: Live): void {
    const text = live.text.slice(-maxRelayedChars);
    const replace = live.replace || text.length < live.text.length;
    for (let start = 0; start < text.length; start += relayChars) {
      this.#relay({ ...live, text: text.slice(start, start + relayChars), replace: replace && start === 0 });
    }
  }
}

const idOf = (key: string, type: Live['type']): string => key.slice(type.length + 1);
