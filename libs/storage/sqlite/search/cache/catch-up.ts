import type { Database } from 'better-sqlite3';
import { checkInterrupt } from '../../interrupt.js';
import { statement } from '../../statements.js';
import { CachedDocuments, GONE, type CachedRow, type Membership } from './documents.js';

interface Cache {
  readonly documents: CachedDocuments;
  /** The last entry of `search_journal` when it began, and the last that it has applied. */
  readonly since: number;
  through: number;
  lastFacetId: number;
}

/** Few, because rows that outlive a collection make the heap grow. */
const ROWS_AT_ONCE = 100;
const MEMBERSHIP = `twin, cluster || ' ' || group_key`;

const JOURNAL_ENDS = `SELECT coalesce((SELECT min(entry) FROM search_journal), 1), coalesce((SELECT max(entry) FROM search_journal), 0)`;
const CHANGED = `SELECT j.id, coalesce(role, ${GONE}), ${MEMBERSHIP}
  FROM search_journal j LEFT JOIN search_documents d ON d.id = j.id WHERE entry > ?`;
const ADDED = `SELECT id, urn, type, removed, weight, name_terms, facet_ids, role, ${MEMBERSHIP}
  FROM search_documents WHERE id > ? ORDER BY id LIMIT ${ROWS_AT_ONCE}`;
const ADDED_VALUES = 'SELECT id, field, value FROM search_facet_values WHERE id > ? ORDER BY id';

const caches = new WeakMap<Database, Cache>();

/**
 * The documents of the connection's snapshot, which must hold no write that may be rolled back. It reads only what changed since the
 * last call: ids only rise, and the journal names each older document that changed. An interrupted call keeps what it has read.
 */
export function cachedDocuments(db: Database): CachedDocuments {
  const [first, last] = statement<[number, number]>(db, JOURNAL_ENDS).raw().get() ?? [1, 0];
  let cache = caches.get(db);
  if (!cache || cache.through < first - 1 || isWasteful(cache, last)) {
    cache = { documents: new CachedDocuments(), since: last, through: last, lastFacetId: 0 };
    caches.set(db, cache);
  }
  const { documents } = cache;
  for (const [id, ...membership] of statement<[number, ...Membership]>(db, CHANGED).raw().iterate(cache.through))
    documents.update(id, membership);
  cache.through = last;
  for (const [id, field, value] of statement<[number, string, string]>(db, ADDED_VALUES)
    .raw()
    .iterate(cache.lastFacetId)) {
    documents.facetValues.set(id, [field, value]);
    cache.lastFacetId = id;
  }
  for (let count = ROWS_AT_ONCE; count === ROWS_AT_ONCE;) {
    checkInterrupt();
    const rows = statement<CachedRow>(db, ADDED).raw().all(documents.lastId);
    for (const row of rows) documents.append(row);
    count = rows.length;
  }
  return documents;
}

/** Each entry leaves some room unused. */
function isWasteful({ documents, since }: Cache, lastEntry: number): boolean {
  return lastEntry - since > documents.size / 2;
}
