import type { Database } from 'better-sqlite3';
import { MARK_LENGTH } from '#core/indexing';

/** Rises with any change to the tables or to what is written into them, so that replicas rebuild. */
export const SEARCH_FORMAT = 4;

export function createSearchTables(db: Database): void {
  db.exec(`
    -- Narrow, because a broad query reads one row for each match. A changed document gets a new id.
    CREATE TABLE search_documents (
      id INTEGER PRIMARY KEY,
      urn TEXT UNIQUE,
      type TEXT,
      removed INTEGER,
      weight REAL,
      name_terms TEXT, -- each between spaces
      facet_ids TEXT -- of search_facet_values, with commas between them
    ) STRICT;
    CREATE TABLE search_fields (id INTEGER PRIMARY KEY, fields TEXT) STRICT;

    -- Text is analysed before it gets here, so the tokenizer only splits at spaces.
    CREATE VIRTUAL TABLE search_postings USING fts5(
      terms, content='', contentless_delete=1, tokenize="ascii tokenchars '_'"
    );
    CREATE VIRTUAL TABLE search_vocabulary USING fts5vocab(search_postings, row);
    CREATE VIRTUAL TABLE search_instances USING fts5vocab(search_postings, instance);
    INSERT INTO search_postings (search_postings, rank) VALUES ('automerge', 8);
    -- A segment is rewritten once this percentage of it is deleted. The default, 10, rewrites the index ten times for each pass over it.
    INSERT INTO search_postings (search_postings, rank) VALUES ('deletemerge', 40);
    -- Room for a whole batch of terms, so that a transaction writes one segment.
    INSERT INTO search_postings (search_postings, rank) VALUES ('hashsize', 8388608);
    -- Ids that have postings but no document any more.
    CREATE TABLE search_stale (id INTEGER PRIMARY KEY) STRICT;

    -- Dictionaries. They may hold entries that no document uses, so a query checks before it shows one.
    CREATE TABLE search_facet_values (id INTEGER PRIMARY KEY, field TEXT, value TEXT, UNIQUE (field, value)) STRICT;
    CREATE TABLE search_spellings (length INTEGER, word TEXT, PRIMARY KEY (length, word)) STRICT, WITHOUT ROWID;
    CREATE TABLE search_dictionary_stamp (id INTEGER PRIMARY KEY, stamp REAL) STRICT;
    INSERT INTO search_dictionary_stamp VALUES (1, 0);
  `);
}

/** Deletes the postings of replaced and removed documents. */
export function sweepStalePostings(db: Database): void {
  db.exec('DELETE FROM search_postings WHERE rowid IN (SELECT id FROM search_stale); DELETE FROM search_stale');
}

/**
 * Leaves no row that holds text of a replaced or removed document. It rewrites the whole full-text index. Clearing the
 * freed pages and the write-ahead log is up to the owner of the file.
 */
export function eraseSearchResidue(db: Database): void {
  db.transaction(() => {
    sweepStalePostings(db);
    db.exec(`
      INSERT INTO search_postings (search_postings) VALUES ('optimize');
      DELETE FROM search_spellings
        WHERE word NOT IN (SELECT substr(term, ${MARK_LENGTH + 1}) FROM search_vocabulary WHERE term >= 'a');
      DELETE FROM search_facet_values
        WHERE id NOT IN (SELECT value FROM search_documents, json_each('[' || facet_ids || ']'));
      UPDATE search_dictionary_stamp SET stamp = 0;
    `);
  })();
}
