import { DatabaseSync } from 'node:sqlite';

/** Gives a function that puts one row on disk. */
export function syncedCommit(path: string) {
  const database = new DatabaseSync(path);
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE rows (body TEXT)');
  const insert = database.prepare('INSERT INTO rows VALUES (?)');
  return (body: string) => insert.run(body);
}
