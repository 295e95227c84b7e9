/** Lets the writers of a path take turns, in the order in which they asked. */
export class PathLocks {
  readonly #last = new Map<string, Promise<unknown>>();

  /** Joins the queues of all the paths at once, so two requests can never wait for each other. */
  request(paths: readonly string[]): { acquired: Promise<unknown>; release(): void } {
    const acquired = Promise.all(paths.map((path) => this.#last.get(path)));
    const { promise: released, resolve: release } = Promise.withResolvers<void>();
    const done = Promise.all([acquired, released]).then(() => {
      for (const path of paths) if (this.#last.get(path) === done) this.#last.delete(path);
    });
    for (const path of paths) this.#last.set(path, done);
    return { acquired, release };
  }
}
