export type Parameter = string | number | Uint8Array | null;

/** Runs SQL whose parameters are written `?`. */
export interface Sql {
  all<Row>(sql: string, ...parameters: Parameter[]): Row[] | Promise<Row[]>;
  /** Gives the number of rows that changed. */
  run(sql: string, ...parameters: Parameter[]): number | Promise<number>;
}

export type Reader = Pick<Sql, 'all'>;

export interface Watcher {
  /** Another process may have committed. */
  changed(): void;
  /** Another process has broadcast this. */
  received(message: string): void;
}

/** All that differs between the databases. The store's SQL is the same for each. */
export interface Driver extends Reader {
  /** The column types for a 64-bit integer and for bytes. */
  types: { integer: string; bytes: string };
  /** Only one runs at a time, among all processes. */
  transaction<Value>(work: (sql: Sql) => Promise<Value>): Promise<Value>;
  /** Puts every transaction so far on disk, unless they are as they end. `busy` says that other work is waiting. */
  sync?(busy: boolean): Promise<void>;
  watch(watcher: Watcher): void | Promise<void>;
  /** Tells the other processes something that is not stored. It may be lost. */
  broadcast(message: string): void;
  close(): void | Promise<void>;
}
