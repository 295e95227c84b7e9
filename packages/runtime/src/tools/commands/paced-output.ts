const periodMs = 200;
const bytesInPeriod = 64_000;
const gap = '\n[…]\n';

/**
 * Passes output on at once, but of a flood only the newest piece in each period. Nobody could read the rest, and
 * copying it towards the card is what would make the heap grow.
 */
export class PacedOutput implements Disposable {
  readonly #send: (text: string) => void;
  readonly #timer = setInterval(() => this.#flush(), periodMs);
  #sent = 0;
  #held: Buffer[] = [];
  #heldBytes = 0;
  #skipped = false;

  constructor(send: (text: string) => void) {
    this.#send = send;
  }

  /** Takes well-formed UTF-8. */
  write(bytes: Buffer): void {
    if (this.#sent < bytesInPeriod) {
      this.#sent += bytes.length;
      this.#send(bytes.toString());
      return;
    }
    if (this.#heldBytes > 0 && this.#heldBytes + bytes.length > bytesInPeriod) {
      this.#drop();
      this.#skipped = true;
    }
    this.#held.push(bytes);
    this.#heldBytes += bytes.length;
  }

  #drop(): void {
    this.#held = [];
    this.#heldBytes = 0;
  }

  #flush(): void {
    if (this.#heldBytes > 0) this.#send((this.#skipped ? gap : '') + Buffer.concat(this.#held));
    this.#sent = this.#heldBytes;
    this.#drop();
    this.#skipped = false;
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    this.#flush();
  }
}
