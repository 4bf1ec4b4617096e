import type { Database } from 'better-sqlite3';
import { sweepStalePostings, type DocumentRow } from './tables.js';

/**
 * FTS5 writes a segment whenever a row id is lower than the one before. So new postings always get a rising id, and old
 * ones are deleted this many at a time. Until then they match nothing, since every query joins the documents.
 */
const SWEEP_SIZE = 1000;

/** Adds and removes a document in all the tables that hold a part of it. */
export interface DocumentRows {
  /** Gives its id. */
  insert(row: DocumentRow, role: number): bigint;
  remove(id: number): void;
}

export function documentRows(db: Database): DocumentRows {
  const lastId = db
    .prepare<[], number>(
      `SELECT max(coalesce((SELECT max(id) FROM search_documents), 0), coalesce((SELECT max(id) FROM search_stale), 0))`,
    )
    .pluck();
  const insertDocument = db.prepare('INSERT INTO search_documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, NULL)');
  const insertFields = db.prepare('INSERT INTO search_fields VALUES (?, ?)');
  const insertPostings = db.prepare('INSERT INTO search_postings (rowid, terms) VALUES (?, ?)');
  const deletes = ['documents', 'fields', 'terms'].map((table) =>
    db.prepare(`DELETE FROM search_${table} WHERE id = ?`),
  );
  const markStale = db.prepare('INSERT INTO search_stale VALUES (?)');
  const countStale = db.prepare<[], number>('SELECT count(*) FROM search_stale').pluck();
  // A sweep forgets the highest id if its document is gone, and embedding follows the ids.
  let highestRemoved = 0;

  return {
    insert({ urn, type, removed, weight, nameTerms, facetIds, fields, terms }, role) {
      const id = BigInt(Math.max(lastId.get() ?? 0, highestRemoved) + 1);
      insertDocument.run(id, urn, type, removed, weight, nameTerms, facetIds, role);
      insertFields.run(id, fields);
      insertPostings.run(id, terms);
      return id;
    },
    remove(id) {
      for (const remove of deletes) remove.run(id);
      markStale.run(id);
      highestRemoved = Math.max(highestRemoved, id);
      if ((countStale.get() ?? 0) >= SWEEP_SIZE) sweepStalePostings(db);
    },
  };
}
