import { workerData } from 'node:worker_threads';
import type { Database } from 'better-sqlite3';
import type { ReadScope } from '#core/access';
import { needsPrivateIndex, PrivateIndexes } from '../hiding/private-indexes.js';
import { watchFlag } from '../interrupt.js';
import { indexReader, type IndexReader } from '../read/index-reader.js';
import { openForReading } from '../schema.js';
import { serve } from './thread.js';

export interface ReaderSource {
  readonly path: string;
  readonly modelFolders: readonly string[];
}

let open: { db: Database; reader: IndexReader; privateIndexes: PrivateIndexes } | undefined;

const methods = {
  /** Opens the file on first use, so that the first query after a swap finds the new one. */
  query({ path, modelFolders }: ReaderSource, name: keyof IndexReader, query: unknown, scope: ReadScope): unknown {
    if (!open) {
      const db = openForReading(path);
      open = { db, reader: indexReader(db), privateIndexes: new PrivateIndexes(db, modelFolders) };
    }
    const answer = (reader: IndexReader): unknown => reader[name](query as never, scope);
    return needsPrivateIndex(name, scope) ? open.privateIndexes.read(scope, answer) : answer(open.reader);
  },

  close(): void {
    open?.privateIndexes.close();
    open?.db.close();
    open = undefined;
  },
};

export type ReaderApi = typeof methods;

watchFlag(workerData as Int32Array);
serve(methods);
