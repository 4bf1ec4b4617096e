import type { Database } from 'better-sqlite3';
import { hashOf } from '#core/search';
import { ASSET } from './tables.js';

type Entry = [urn: string, text: string];

const LABEL = `urn || iif(role = ${ASSET}, char(9) || 'as an asset', '')`;
const BY_LABEL = `ORDER BY urn, role = ${ASSET}`;

/** All that is stored of each entity but its postings, in URN order. Equal states give equal dumps, whatever their history. */
export function dumpDocuments(db: Database): Iterable<Entry> {
  return db
    .prepare<[], Entry>(
      `SELECT ${LABEL}, json_array(d.type, removed, weight, name_terms, fields, role, group_key, twin,
          (SELECT terms FROM search_terms t WHERE t.id = d.id AND cluster IS NOT NULL),
          cluster IS (SELECT cluster FROM search_cluster_names n WHERE n.urn = d.urn), (
          SELECT json_group_array(json_array(v.field, v.value) ORDER BY v.field, v.value)
          FROM json_each('[' || facet_ids || ']') used LEFT JOIN search_facet_values v ON v.id = used.value
        ))
        FROM search_documents d LEFT JOIN search_fields USING (id) ${BY_LABEL}`,
    )
    .raw()
    .iterate();
}

/** Each cluster under its first name. Its other names must lead to it. */
export function dumpClusters(db: Database): Iterable<Entry> {
  return db
    .prepare<[], Entry>(
      `SELECT names ->> '$[0].urn' AS first, json_array(is_pair, names, (
          SELECT count(*) FROM json_each(names) JOIN search_cluster_names n ON n.urn = value ->> 'urn' WHERE n.cluster = c.id
        ))
        FROM search_clusters c ORDER BY first`,
    )
    .raw()
    .iterate();
}

/** A checksum of the terms under which the full-text index holds each entity, in URN order. It reads the whole index. */
export function* dumpPostings(db: Database): Iterable<Entry> {
  const sums = new Map<number, number>();
  const terms = db.prepare<[], [string, string]>(
    'SELECT term, json_group_array(doc) FROM search_instances GROUP BY term',
  );
  for (const [term, ids] of terms.raw().iterate()) {
    const hash = hashOf(term).high;
    for (const id of JSON.parse(ids) as number[]) sums.set(id, ((sums.get(id) ?? 0) + hash) | 0);
  }
  const documents = db.prepare<[], [string, number]>(`SELECT ${LABEL}, id FROM search_documents ${BY_LABEL}`);
  for (const [urn, id] of documents.raw().iterate()) yield [urn, String(sums.get(id) ?? 'none')];
}
