import type { Database } from 'better-sqlite3';
import { entityTypeOf } from '#base/urn';
import { encodeFields, REMOVED, termsOf, type DocumentStore, type SearchDocument } from '#core/indexing';
import { openDictionary } from './dictionary.js';
import { postingsOf } from './postings.js';
import { sweepStalePostings } from './tables.js';

/**
 * FTS5 writes a segment whenever a row id is lower than the one before. So new postings always get a rising id, and old
 * ones are deleted this many at a time. Until then they match nothing, since every query joins the documents.
 */
const SWEEP_SIZE = 1000;
const MAX_RANKED_NAME_LENGTH = 200;

export function documentStore(db: Database): DocumentStore {
  const dictionary = openDictionary(db);
  const find = db.prepare<[string], number>('SELECT id FROM search_documents WHERE urn = ?').pluck();
  const lastId = db
    .prepare<[], number>(
      `SELECT max(coalesce((SELECT max(id) FROM search_documents), 0), coalesce((SELECT max(id) FROM search_stale), 0))`,
    )
    .pluck();
  const insertDocument = db.prepare('INSERT INTO search_documents VALUES (?, ?, ?, ?, ?, ?, ?)');
  const insertFields = db.prepare('INSERT INTO search_fields VALUES (?, ?)');
  const insertPostings = db.prepare('INSERT INTO search_postings (rowid, terms) VALUES (?, ?)');
  const deleteDocument = db.prepare('DELETE FROM search_documents WHERE id = ?');
  const deleteFields = db.prepare('DELETE FROM search_fields WHERE id = ?');
  const markStale = db.prepare('INSERT INTO search_stale VALUES (?)');
  const countStale = db.prepare<[], number>('SELECT count(*) FROM search_stale').pluck();

  function remove(id: number): void {
    deleteDocument.run(id);
    deleteFields.run(id);
    markStale.run(id);
    if ((countStale.get() ?? 0) >= SWEEP_SIZE) sweepStalePostings(db);
  }

  function insert(document: SearchDocument): void {
    const id = BigInt((lastId.get() ?? 0) + 1);
    const facetIds = new Set<number>();
    for (const [facet, fields] of document.facets)
      for (const field of fields)
        for (const value of document.fields.get(field) ?? []) facetIds.add(dictionary.facetId(facet, value));
    const removed = document.fields.get(REMOVED)?.includes('true') ? 1 : 0;
    const nameTerms = ` ${termsOf(document.names[0].slice(0, MAX_RANKED_NAME_LENGTH)).join(' ')} `;
    insertDocument.run(
      id,
      document.urn,
      entityTypeOf(document.urn),
      removed,
      document.weight,
      nameTerms,
      [...facetIds].join(),
    );
    insertFields.run(id, encodeFields(document.fields));
    insertPostings.run(
      id,
      postingsOf(document, (term) => dictionary.addSpelling(term)),
    );
  }

  return {
    put(urn, document) {
      const stored = find.get(urn);
      if (stored !== undefined) remove(stored);
      if (document) dictionary.extend(() => insert(document));
    },
  };
}
