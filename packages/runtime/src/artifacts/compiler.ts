import type { ArtifactKind } from '@countersign/protocol';
import { SubprocessPool } from '../subprocess/pool.ts';
import type { CompilerJob } from './compiler-process.ts';
import type { Offer } from './options.ts';

/** Parses artifacts away from the event loop. */
export class ArtifactCompiler {
  readonly offer: Offer;
  readonly #pool = new SubprocessPool<CompilerJob, unknown>(import.meta.filename, 'compiler-process', 2);

  constructor(offer: Offer) {
    this.offer = offer;
  }

  /** The content as it should be saved. Throws `compile-error`. */
  check(kind: ArtifactKind, content: string, signal: AbortSignal): Promise<string> {
    return this.#pool.run({ task: 'check', kind, content, offer: this.offer }, signal) as Promise<string>;
  }

  /** The HTML that shows the artifact. It is safe only under `frameHeaders`. */
  page(kind: ArtifactKind, content: string, signal: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
    const page = this.#pool.run({ task: 'page', kind, content, offer: this.offer }, signal);
    return page as Promise<Uint8Array<ArrayBuffer>>;
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}
