/** A map that loses a value once nothing else refers to it. */
export class WeakValues<Value extends object> {
  readonly #references = new Map<string, WeakRef<Value>>();
  readonly #collected = new FinalizationRegistry<string>((key) => this.get(key) ?? this.delete(key));

  get(key: string): Value | undefined {
    return this.#references.get(key)?.deref();
  }

  set(key: string, value: Value): void {
    this.#references.set(key, new WeakRef(value));
    this.#collected.register(value, key);
  }

  delete(key: string): void {
    this.#references.delete(key);
  }

  values(): Value[] {
    return [...this.#references.values()].flatMap((reference) => reference.deref() ?? []);
  }
}
