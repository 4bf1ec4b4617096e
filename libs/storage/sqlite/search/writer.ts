import type { Database } from 'better-sqlite3';
import { entityTypeOf } from '#base/urn';
import { encodeFields, type DocumentStore, type SearchDocument } from '#core/indexing';
import { isRemoved, nameTermsOf, postingsOf } from '#core/search';
import { openDictionary, type Dictionary } from './dictionary.js';
import { documentRows } from './document-rows.js';
import { ALONE, ASSET, type DocumentRow } from './tables.js';

/**
 * `onWritten` is given each document's terms, which the full-text index cannot give back, or none if it was removed. A `bare`
 * store is for a replica whose searches run elsewhere: its documents can only be looked up by URN.
 */
export function documentStore(
  db: Database,
  onWritten?: (urn: string, terms?: string) => void,
  bare = false,
): DocumentStore {
  const dictionary = openDictionary(db);
  const rows = documentRows(db);
  const find = db
    .prepare<[string], number>(`SELECT id FROM search_documents WHERE urn = ? AND role != ${ASSET}`)
    .pluck();

  return {
    put(urn, document) {
      const stored = find.get(urn);
      if (stored !== undefined) rows.remove(stored);
      const row = document && (bare ? bareRowOf(document) : dictionary.extend(() => rowOf(document, dictionary)));
      if (row) rows.insert(row, ALONE);
      onWritten?.(urn, row?.terms);
    },
  };
}

function rowOf(document: SearchDocument, dictionary: Dictionary): DocumentRow {
  const facetIds = new Set<number>();
  for (const [facet, fields] of document.facets)
    for (const field of fields)
      for (const value of document.fields.get(field) ?? []) facetIds.add(dictionary.facetId(facet, value));
  return {
    ...bareRowOf(document),
    nameTerms: nameTermsOf(document.names[0]),
    facetIds: [...facetIds].join(),
    terms: postingsOf(document, (term) => dictionary.addSpelling(term)),
  };
}

function bareRowOf(document: SearchDocument): DocumentRow {
  return {
    urn: document.urn,
    type: entityTypeOf(document.urn),
    removed: Number(isRemoved(document.fields)),
    weight: document.weight,
    nameTerms: '',
    facetIds: '',
    fields: encodeFields(document.fields),
    terms: '',
  };
}
