import { DatabaseSync } from 'node:sqlite';
import { serve } from '../subprocess/serve.ts';

serve('store-failed', (path: string) => {
  using database = new DatabaseSync(path);
  database.exec('PRAGMA wal_checkpoint(PASSIVE)');
});
