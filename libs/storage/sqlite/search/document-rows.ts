import type { Database } from 'better-sqlite3';
import { sweepStalePostings, type DocumentRow } from './tables.js';

/**
 * FTS5 writes a segment whenever a row id is lower than the one before. So new postings always get a rising id, and old
 * ones are deleted this many at a time. Until then they match nothing, since every query joins the documents.
 */
const SWEEP_SIZE = 1000;
/** A reader that is further behind than this loads its cache again. */
const JOURNAL_LENGTH = 50_000;

/** A document's part in a cluster. */
export interface Seat {
  readonly cluster: number | null;
  readonly key: string | null;
  readonly twin: string | null;
}

const NO_SEAT: Seat = { cluster: null, key: null, twin: null };

/** Adds, changes and removes a document in all the tables that hold a part of it. */
export interface DocumentRows {
  insert(row: DocumentRow, role: number, seat?: Seat): void;
  enrol(id: number, role: number, seat?: Seat): void;
  remove(id: number): void;
}

export function documentRows(db: Database): DocumentRows {
  const lastId = db
    .prepare<[], number>(
      `SELECT max(coalesce((SELECT max(id) FROM search_documents), 0), coalesce((SELECT max(id) FROM search_stale), 0))`,
    )
    .pluck();
  const insertDocument = db.prepare('INSERT INTO search_documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)');
  const enrol = db.prepare('UPDATE search_documents SET role = ?, cluster = ?, group_key = ?, twin = ? WHERE id = ?');
  const insertFields = db.prepare('INSERT INTO search_fields VALUES (?, ?)');
  const insertPostings = db.prepare('INSERT INTO search_postings (rowid, terms) VALUES (?, ?)');
  const deletes = ['documents', 'fields', 'terms'].map((table) =>
    db.prepare(`DELETE FROM search_${table} WHERE id = ?`),
  );
  const markStale = db.prepare('INSERT INTO search_stale VALUES (?)');
  const countStale = db.prepare<[], number>('SELECT count(*) FROM search_stale').pluck();
  const addEntry = db.prepare('INSERT INTO search_journal (id) VALUES (?)');
  const dropEntries = db.prepare('DELETE FROM search_journal WHERE entry <= ?');

  function noteChange(id: number): void {
    const entry = Number(addEntry.run(id).lastInsertRowid);
    if (entry % SWEEP_SIZE === 0) dropEntries.run(entry - JOURNAL_LENGTH);
  }

  return {
    insert({ urn, type, removed, weight, nameTerms, facetIds, fields, terms }, role, { cluster, key, twin } = NO_SEAT) {
      const id = BigInt((lastId.get() ?? 0) + 1);
      insertDocument.run(id, urn, type, removed, weight, nameTerms, facetIds, role, cluster, key, twin);
      insertFields.run(id, fields);
      insertPostings.run(id, terms);
    },
    enrol(id, role, { cluster, key, twin } = NO_SEAT) {
      enrol.run(role, cluster, key, twin, id);
      noteChange(id);
    },
    remove(id) {
      for (const remove of deletes) remove.run(id);
      markStale.run(id);
      noteChange(id);
      if ((countStale.get() ?? 0) >= SWEEP_SIZE) sweepStalePostings(db);
    },
  };
}
