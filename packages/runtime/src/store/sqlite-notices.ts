import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';

const keptMs = 2000;

/**
 * Stands in for the notices that SQLite lacks. They pass through a file of their own that is never synced, so
 * they cost the store nothing. One that cannot be sent or read at once is dropped.
 */
export class Notices {
  readonly #path: string;
  readonly #sender = randomUUID();
  readonly #since = Date.now();
  #database: DatabaseSync | undefined;
  #lastSeen = 0;

  constructor(path: string) {
    this.#path = path;
  }

  send(message: string): void {
    this.#attempt((database) => {
      const now = Date.now();
      database.prepare('DELETE FROM notices WHERE time < ?').run(now - keptMs);
      database.prepare('INSERT INTO notices VALUES (NULL, ?, ?, ?)').run(now, this.#sender, message);
    });
  }

  /** What other processes have sent since the last time. */
  receive(): string[] {
    if (!this.#database && !existsSync(this.#path)) return [];
    const text = 'SELECT id, message FROM notices WHERE id > ? AND time >= ? AND sender <> ? ORDER BY id';
    const rows =
      this.#attempt((database) => database.prepare(text).all(this.#lastSeen, this.#since, this.#sender)) ??
      [];
    this.#lastSeen = Number(rows.at(-1)?.id ?? this.#lastSeen);
    return rows.map(({ message }) => String(message));
  }

  close(): void {
    if (this.#database)
      this.#attempt((database) => database.prepare('DELETE FROM notices WHERE sender = ?').run(this.#sender));
    this.#database?.close();
    this.#database = undefined;
  }

  #attempt<Value>(work: (database: DatabaseSync) => Value): Value | undefined {
    try {
      if (!this.#database) {
        this.#database = new DatabaseSync(this.#path, { timeout: 5 });
        this.#database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
          CREATE TABLE IF NOT EXISTS notices (id INTEGER PRIMARY KEY AUTOINCREMENT, time, sender, message)`);
      }
      return work(this.#database);
    } catch {
      this.#database?.close();
      this.#database = undefined;
      return undefined;
    }
  }
}
