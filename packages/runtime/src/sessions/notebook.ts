import { loadNote, loadValues, saveValue } from '../store/scopes.ts';
import type { Store } from '../store/store.ts';

/** Durable JSON values of one scope that no client sees. */
export class Notebook {
  readonly #store: Store;
  readonly #scope: string;

  constructor(store: Store, scope: string) {
    this.#store = store;
    this.#scope = scope;
  }

  get<Value>(key: string): Promise<Value | undefined> {
    return loadNote(this.#store, this.#scope, key);
  }

  /** The values whose keys start with the prefix, in the order of their keys. */
  async list<Value>(prefix: string): Promise<[string, Value][]> {
    return (await loadValues(this.#store, 'notes', this.#scope, prefix)) as [string, Value][];
  }

  /** Atomic among all processes. `change` may be called twice. Undefined removes the key. */
  update<Value>(
    key: string,
    change: (value: Value | undefined) => Value | undefined,
  ): Promise<Value | undefined> {
    return this.#store.commit(async (tx) => {
      const value = change(await loadNote<Value>(tx, this.#scope, key));
      await saveValue(tx, 'notes', this.#scope, key, value);
      return value;
    });
  }
}
