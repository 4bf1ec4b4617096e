import type { Database } from 'better-sqlite3';
import { decodeFields, encodeFields, ENTITY_NAME, PLACE, URN, type Fields } from '#core/indexing';
import { assetFields, nameTermsOf, shownPlaces, valueKey } from '#core/search';
import { statement } from '../statements.js';
import { ASSET, type DocumentRow } from './tables.js';

type Part = Omit<DocumentRow, 'fields'> & { readonly fields: Fields };

const NAME_ROW = `
  SELECT urn, type, removed, weight, name_terms AS nameTerms, facet_ids AS facetIds, fields, terms
  FROM search_documents JOIN search_fields USING (id) JOIN search_terms USING (id) WHERE urn = ? AND role != ${ASSET}`;

/** The document of an asset, given its names with the primary one first: all their terms, facets and values. */
export function assetDocument(db: Database, urns: readonly string[]): DocumentRow | undefined {
  const parts = urns
    .flatMap((urn) => statement<DocumentRow>(db, NAME_ROW).get(urn) ?? [])
    .map((row): Part => ({ ...row, fields: decodeFields(row.fields) }));
  const [primary] = parts;
  if (!primary) return undefined;
  const fields = assetFields(
    urns,
    parts.map((part) => part.fields),
  );
  return {
    ...primary,
    weight: parts.reduce((most, { weight }) => Math.max(most, weight), 0),
    nameTerms: nameTermsOf(fields.get(ENTITY_NAME)?.[0] ?? ''),
    facetIds: facetIdsOf(db, parts, fields.get(PLACE) ?? []),
    fields: encodeFields(fields),
    terms: [...parts.map(({ terms }) => terms), ...urns.map((urn) => valueKey(URN, urn))].join(' '),
  };
}

function facetIdsOf(db: Database, parts: readonly Part[], places: readonly string[]): string {
  const ids = new Set(parts.flatMap(({ facetIds }) => facetIds.split(',')));
  const shown = new Set(shownPlaces(places));
  const idOf = statement<number>(db, 'SELECT id FROM search_facet_values WHERE field = ? AND value = ?').pluck();
  for (const place of places) if (!shown.has(place)) ids.delete(String(idOf.get(PLACE, place)));
  return [...ids].join();
}
