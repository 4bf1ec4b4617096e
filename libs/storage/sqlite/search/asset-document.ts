import type { Database } from 'better-sqlite3';
import { decodeFields, encodeFields, ENTITY_NAME, PLACE, REMOVED, URN, type Fields } from '#core/indexing';
import { statement } from '../statements.js';
import { valueKey } from './keys.js';
import { shownPlaces } from './places.js';
import { ASSET, type DocumentRow } from './tables.js';

type Part = Omit<DocumentRow, 'fields'> & { readonly fields: Fields };

/** Where a name that a person gave comes from, the best first. Without one, a dataset is called by its key. */
const NAME_FIELDS = ['editedName', 'name'];

const NAME_ROW = `
  SELECT urn, type, removed, weight, name_terms AS nameTerms, facet_ids AS facetIds, fields, terms
  FROM search_documents JOIN search_fields USING (id) JOIN search_terms USING (id) WHERE urn = ? AND role != ${ASSET}`;

/**
 * The document of an asset, given its names with the primary one first: all their terms, facets and values. So a query holds
 * for it if each of its parts holds for some name, and a negated part if no name meets it.
 */
export function assetDocument(db: Database, urns: readonly string[]): DocumentRow | undefined {
  const parts = urns
    .flatMap((urn) => statement<DocumentRow>(db, NAME_ROW).get(urn) ?? [])
    .map((row): Part => ({ ...row, fields: decodeFields(row.fields) }));
  const [primary] = parts;
  if (!primary) return undefined;
  const [named = primary] = NAME_FIELDS.flatMap((field) => parts.filter(({ fields }) => fields.has(field)));
  const fields = unionOf([
    new Map([
      [URN, urns],
      [ENTITY_NAME, named.fields.get(ENTITY_NAME) ?? []],
      [REMOVED, parts.some(({ removed }) => removed) ? [String(primary.removed === 1)] : []],
    ]),
    ...parts.map((part) => part.fields),
  ]);
  return {
    ...primary,
    weight: parts.reduce((most, { weight }) => Math.max(most, weight), 0),
    nameTerms: named.nameTerms,
    facetIds: facetIdsOf(db, parts, fields.get(PLACE) ?? []),
    fields: encodeFields(fields),
    terms: [...parts.map(({ terms }) => terms), ...urns.map((urn) => valueKey(URN, urn))].join(' '),
  };
}

function unionOf(all: readonly Fields[]): Fields {
  const union = new Map<string, Set<string>>();
  for (const fields of all)
    for (const [field, values] of fields)
      for (const value of values) union.set(field, (union.get(field) ?? new Set<string>()).add(value));
  return new Map([...union].map(([field, values]) => [field, [...values]]));
}

function facetIdsOf(db: Database, parts: readonly Part[], places: readonly string[]): string {
  const ids = new Set(parts.flatMap(({ facetIds }) => facetIds.split(',')));
  const shown = new Set(shownPlaces(places));
  const idOf = statement<number>(db, 'SELECT id FROM search_facet_values WHERE field = ? AND value = ?').pluck();
  for (const place of places) if (!shown.has(place)) ids.delete(String(idOf.get(PLACE, place)));
  return [...ids].join();
}
