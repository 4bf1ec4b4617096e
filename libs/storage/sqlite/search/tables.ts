import type { Database } from 'better-sqlite3';
import { MARK_LENGTH } from '#core/indexing';

/** Rises with any change to the tables or to what is written into them, so that replicas rebuild. */
export const SEARCH_FORMAT = 9;

/** The roles of a document. That of a name which is not part of a stored asset counts in every search. */
export const ALONE = 0;
/** A name that a merged search finds by its asset's document. */
export const MERGED = 1;
/** An asset of several names, under the URN of the primary one. Only a merged search sees it. */
export const ASSET = 2;

export const DOCUMENT_COLUMNS = `
  id INTEGER PRIMARY KEY,
  urn TEXT,
  type TEXT,
  removed INTEGER,
  weight REAL,
  name_terms TEXT, -- each between spaces
  facet_ids TEXT, -- of search_facet_values, with commas between them
  role INTEGER,
  cluster INTEGER,
  group_key TEXT, -- which of the cluster's names it stands for
  twin TEXT -- the other name, if the cluster is a pair
`;

/** Text is analysed before it gets here, so the tokenizer only splits at spaces. */
export const POSTINGS_OPTIONS = `terms, content='', contentless_delete=1, tokenize="ascii tokenchars '_'"`;

/** All that is stored of one document. */
export interface DocumentRow {
  readonly urn: string;
  readonly type: string;
  readonly removed: number;
  readonly weight: number;
  readonly nameTerms: string;
  readonly facetIds: string;
  readonly fields: string;
  readonly terms: string;
}

export function createSearchTables(db: Database): void {
  db.exec(`
    -- Narrow, because a broad query reads one row for each match. A changed document gets a new id, which no other has had.
    CREATE TABLE search_documents (${DOCUMENT_COLUMNS}) STRICT;
    CREATE UNIQUE INDEX search_documents_by_urn ON search_documents (urn, role = ${ASSET});
    CREATE INDEX search_documents_by_cluster ON search_documents (cluster) WHERE cluster IS NOT NULL;
    CREATE TABLE search_fields (id INTEGER PRIMARY KEY, fields TEXT) STRICT;
    -- The latest documents to be removed, or to join or leave a cluster. Readers follow it to keep their caches.
    CREATE TABLE search_journal (entry INTEGER PRIMARY KEY, id INTEGER) STRICT;

    -- Each Cluster as JSON. A pair is two names of which neither is soft-deleted.
    CREATE TABLE search_clusters (id INTEGER PRIMARY KEY AUTOINCREMENT, is_pair INTEGER, names TEXT) STRICT;
    CREATE INDEX search_clusters_beyond_pairs ON search_clusters (id) WHERE NOT is_pair;
    CREATE TABLE search_cluster_names (urn TEXT PRIMARY KEY, cluster INTEGER) STRICT, WITHOUT ROWID;
    -- The postings of names that have links, from which those of assets are made.
    CREATE TABLE search_terms (id INTEGER PRIMARY KEY, terms TEXT) STRICT;

    CREATE VIRTUAL TABLE search_postings USING fts5(${POSTINGS_OPTIONS});
    CREATE VIRTUAL TABLE search_vocabulary USING fts5vocab(search_postings, row);
    CREATE VIRTUAL TABLE search_instances USING fts5vocab(search_postings, instance);
    -- A query seeks each of its terms in each segment, and a selective one does little else. So segments are merged early.
    INSERT INTO search_postings (search_postings, rank) VALUES ('automerge', 4);
    INSERT INTO search_postings (search_postings, rank) VALUES ('crisismerge', 8);
    -- A segment is rewritten once this percentage of it is deleted. The default, 10, rewrites the index ten times for each pass over it.
    INSERT INTO search_postings (search_postings, rank) VALUES ('deletemerge', 40);
    -- Room for a whole batch of terms, so that a transaction writes one segment.
    INSERT INTO search_postings (search_postings, rank) VALUES ('hashsize', 8388608);
    -- Ids that have postings but no document any more.
    CREATE TABLE search_stale (id INTEGER PRIMARY KEY) STRICT;

    -- Dictionaries. They may hold entries that no document uses, so a query checks before it shows one.
    CREATE TABLE search_facet_values (id INTEGER PRIMARY KEY AUTOINCREMENT, field TEXT, value TEXT, UNIQUE (field, value)) STRICT;
    CREATE TABLE search_spellings (length INTEGER, word TEXT, PRIMARY KEY (length, word)) STRICT, WITHOUT ROWID;
    CREATE TABLE search_dictionary_stamp (id INTEGER PRIMARY KEY, stamp REAL) STRICT;
    INSERT INTO search_dictionary_stamp VALUES (1, 0);
  `);
}

/** Deletes the postings of replaced and removed documents. The highest id stays listed, so that it is not given out again. */
export function sweepStalePostings(db: Database): void {
  db.exec(`
    DELETE FROM search_postings WHERE rowid IN (SELECT id FROM search_stale);
    DELETE FROM search_stale WHERE id < (SELECT max(id) FROM search_stale)`);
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
      UPDATE search_dictionary_stamp SET stamp = CAST(random() AS REAL);
    `);
  })();
}
