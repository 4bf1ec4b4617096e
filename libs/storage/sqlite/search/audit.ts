import type { Database } from 'better-sqlite3';
import { hashOf } from './keys.js';

type Entry = [urn: string, text: string];

/** All that is stored of each entity but its postings, in URN order. Equal states give equal dumps, whatever their history. */
export function dumpDocuments(db: Database): Iterable<Entry> {
  return db
    .prepare<[], Entry>(
      `SELECT urn, json_array(d.type, removed, weight, name_terms, fields, (
          SELECT json_group_array(json_array(v.field, v.value) ORDER BY v.field, v.value)
          FROM json_each('[' || facet_ids || ']') used LEFT JOIN search_facet_values v ON v.id = used.value
        ))
        FROM search_documents d LEFT JOIN search_fields USING (id) ORDER BY urn`,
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
    const [hash] = hashOf(term);
    for (const id of JSON.parse(ids) as number[]) sums.set(id, ((sums.get(id) ?? 0) + hash) | 0);
  }
  const documents = db.prepare<[], [string, number]>('SELECT urn, id FROM search_documents ORDER BY urn');
  for (const [urn, id] of documents.raw().iterate()) yield [urn, String(sums.get(id) ?? 'none')];
}
