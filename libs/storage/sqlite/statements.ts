import type { Database, Statement } from 'better-sqlite3';

const prepared = new WeakMap<Database, Map<string, Statement>>();

/** For fixed SQL that runs for every page or query, where preparing it would cost more than running it. */
export function statement<Row>(db: Database, text: string): Statement<unknown[], Row> {
  const known = prepared.get(db) ?? new Map<string, Statement>();
  const found = known.get(text) ?? db.prepare(text);
  prepared.set(db, known.set(text, found));
  return found as Statement<unknown[], Row>;
}
