import type { Database } from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { checkInterrupt, groupsOf, storedGroups, type Cluster, type ClusterName, type Group } from '#core/search';
import { statement } from '../statements.js';
import { assetDocument } from './asset-document.js';
import { ASSET, DOCUMENT_COLUMNS, POSTINGS_OPTIONS } from './tables.js';

/** Documents in the temporary tables have ids from here on, which no stored one reaches. */
export const FIRST_TEMPORARY_ID = 2 ** 48;

/** What a caller's view makes of the clusters that are more than a plain pair. */
export interface Regrouping {
  /** The documents that stand for their assets, each as its cluster, a space and its group's key. */
  readonly shown: ReadonlySet<string>;
  /** Whether some of those are in the temporary tables. */
  readonly temporary: boolean;
}

interface Plan extends Pick<Regrouping, 'shown'> {
  readonly unstored: readonly (readonly [cluster: number, Group])[];
}

const MAX_PLANS = 16;
const plansOf = new WeakMap<Database, LRUCache<string, Plan>>();

const CLUSTERS = 'SELECT id, names FROM search_clusters WHERE NOT is_pair';
/** A cluster never changes and a new one has the highest id, so this differs whenever the set of them does. */
const CLUSTERS_STAMP = `SELECT count(*) || ' ' || coalesce(max(id), 0) FROM search_clusters WHERE NOT is_pair`;

/**
 * For assets that only some callers see: part of a cluster, or one with soft-deleted names. The tables belong to one connection,
 * which may be read-only. Cluster ids are never reused, so a row is never out of date while its cluster exists.
 */
export function createTemporaryTables(db: Database): void {
  db.exec(`
    CREATE TEMP TABLE IF NOT EXISTS regrouped_documents (${DOCUMENT_COLUMNS}, UNIQUE (cluster, group_key)) STRICT;
    CREATE TEMP TABLE IF NOT EXISTS regrouped_fields (id INTEGER PRIMARY KEY, fields TEXT) STRICT;
    CREATE VIRTUAL TABLE IF NOT EXISTS temp.regrouped_postings USING fts5(${POSTINGS_OPTIONS});`);
}

/** Makes the documents that a view needs and that are not stored. Equal `viewKey`s must mean the same `takesPart`. */
export function regroup(db: Database, viewKey: string, takesPart: (name: ClusterName) => boolean): Regrouping {
  const plans = plansOf.get(db) ?? new LRUCache<string, Plan>({ max: MAX_PLANS });
  plansOf.set(db, plans);
  const key = `${statement<string>(db, CLUSTERS_STAMP).pluck().get()} ${viewKey}`;
  const { shown, unstored } = plans.get(key) ?? planOf(db, takesPart);
  plans.set(key, { shown, unstored });
  // A query that fails takes the rows that it made with it, so a known plan may lack them too.
  const isMade = statement(db, 'SELECT 1 FROM regrouped_documents WHERE cluster = ? AND group_key = ?');
  const missing = unstored.filter(([cluster, group]) => !isMade.get(cluster, group.key));
  if (missing.length > 0) dropDissolved(db);
  for (const [cluster, group] of missing) insert(db, cluster, group);
  return { shown, temporary: unstored.length > 0 };
}

function planOf(db: Database, takesPart: (name: ClusterName) => boolean): Plan {
  const shown = new Set<string>();
  const unstored: [number, Group][] = [];
  for (const { id, names } of statement<{ id: number; names: string }>(db, CLUSTERS).all()) {
    checkInterrupt();
    const cluster = JSON.parse(names) as Cluster;
    const stored = new Set(storedGroups(cluster).map(({ key }) => key));
    // A soft-deleted name that takes no part is still found, alone, by a filter on `removed`.
    for (const [position, name] of cluster.entries()) if (!takesPart(name)) shown.add(`${id} ${position}`);
    for (const group of groupsOf(cluster, takesPart)) {
      shown.add(`${id} ${group.key}`);
      if (group.urns.length > 1 && !stored.has(group.key)) unstored.push([id, group]);
    }
  }
  return { shown, unstored };
}

function dropDissolved(db: Database): void {
  const dissolved = 'SELECT id FROM regrouped_documents WHERE cluster NOT IN (SELECT id FROM search_clusters)';
  for (const table of ['postings', 'fields', 'documents'])
    statement(db, `DELETE FROM regrouped_${table} WHERE rowid IN (${dissolved})`).run();
}

function insert(db: Database, cluster: number, { key, urns }: Group): void {
  checkInterrupt();
  const document = assetDocument(db, urns);
  if (!document) return;
  const { lastInsertRowid } = statement(
    db,
    `INSERT INTO regrouped_documents VALUES (
      coalesce((SELECT max(id) + 1 FROM regrouped_documents), ${FIRST_TEMPORARY_ID}),
      @urn, @type, @removed, @weight, @nameTerms, @facetIds, ${ASSET}, @cluster, @key, NULL)`,
  ).run({ ...document, cluster, key });
  const id = BigInt(lastInsertRowid);
  statement(db, 'INSERT INTO regrouped_fields VALUES (?, ?)').run(id, document.fields);
  statement(db, 'INSERT INTO regrouped_postings (rowid, terms) VALUES (?, ?)').run(id, document.terms);
}
