import { workerData } from 'node:worker_threads';
import type { Database } from 'better-sqlite3';
import type { ReadScope } from '#core/access';
import { watchFlag } from '../interrupt.js';
import { indexReader, type IndexReader } from '../read/index-reader.js';
import { openForReading } from '../schema.js';
import { serve } from './thread.js';

let open: { db: Database; reader: IndexReader } | undefined;

const methods = {
  /** Opens the file on first use, so that the first query after a swap finds the new one. */
  query(path: string, name: keyof IndexReader, query: unknown, scope: ReadScope): unknown {
    if (!open) {
      const db = openForReading(path);
      open = { db, reader: indexReader(db) };
    }
    return open.reader[name](query as never, scope);
  },

  close(): void {
    open?.db.close();
    open = undefined;
  },
};

export type ReaderApi = typeof methods;

watchFlag(workerData as Int32Array);
serve(methods);
