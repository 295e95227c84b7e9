const periodMs = 200;
const charactersInPeriod = 64_000;
const gap = '\n[…]\n';

/**
 * Passes output on at once, but of a flood only the newest piece in each period. Nobody could read the rest, and
 * copying it towards the card is what would make the heap grow.
 */
export class PacedOutput implements Disposable {
  readonly #send: (text: string) => void;
  readonly #timer = setInterval(() => this.#flush(), periodMs);
  #sent = 0;
  #held = '';
  #skipped = false;

  constructor(send: (text: string) => void) {
    this.#send = send;
  }

  write(text: string): void {
    if (this.#sent < charactersInPeriod) {
      this.#sent += text.length;
      this.#send(text);
    } else if (this.#held.length + text.length <= charactersInPeriod) {
      this.#held += text;
    } else {
      this.#skipped ||= this.#held !== '';
      this.#held = text;
    }
  }

  #flush(): void {
    if (this.#held) this.#send(this.#skipped ? gap + this.#held : this.#held);
    this.#sent = this.#held.length;
    this.#held = '';
    this.#skipped = false;
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    this.#flush();
  }
}
