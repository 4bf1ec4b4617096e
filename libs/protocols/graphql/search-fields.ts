import { entityTypeOf, parseUrn } from '#base/urn';
import type { Facet } from '#core/api';
import type { SearchQuery } from '#core/catalog';
import { pageOf, selectionOf, type PageInput, type SelectionInput, type Unset } from './inputs.js';
import { entityTypeSymbol } from './names.js';
import type { Reads } from './reads.js';

interface SortCriterion {
  readonly field: string;
  readonly sortOrder: 'ASCENDING' | 'DESCENDING';
}

export type SearchInput = SelectionInput &
  PageInput &
  Unset<{ scrollId: string; sortInput: Unset<{ sortCriterion: SortCriterion; sortCriteria: SortCriterion[] }> }>;

/** Answers `searchAcrossEntities` and `scrollAcrossEntities`, which differ only in how they page. */
export async function searchEntities(input: SearchInput, reads: Reads): Promise<object> {
  const { start, count } = pageOf(input);
  const { searchFlags: flags, sortInput: sort } = input;
  const criteria = sort?.sortCriteria ?? (sort?.sortCriterion ? [sort.sortCriterion] : undefined);
  const query: SearchQuery = {
    ...selectionOf(input, reads.model),
    limit: count,
    offset: start || undefined,
    cursor: input.scrollId || undefined,
    sort: criteria?.map(({ field, sortOrder }) => ({ field, descending: sortOrder === 'DESCENDING' })),
    facets: flags?.skipAggregates ? undefined : 'default',
    facetLimit: flags?.maxAggValues == null ? undefined : pageOf({ count: flags.maxAggValues }, 'maxAggValues').count,
    highlight: !flags?.skipHighlighting,
  };
  const page = await reads.query(({ search }) => search.search(query, reads.principal));
  return {
    start,
    count: page.results.length,
    total: page.total,
    nextScrollId: page.cursor,
    facets: page.facets.map((facet) => facetMetadata(facet, reads)),
    searchResults: page.results.map(({ urn, matches }) => ({
      entity: { urn },
      matchedFields: matches.map(({ field, value }) => ({ name: field, value })),
      extraProperties: [],
    })),
  };
}

function facetMetadata({ field, displayName, values }: Facet, { model }: Reads): object {
  const aggregations = values.map(({ value, count, name }) => ({
    value: field === '_entityType' ? entityTypeSymbol(value) : value,
    count,
    displayName: name,
    entity: parseUrn(value).ok && model.entity(entityTypeOf(value)) ? { urn: value } : null,
  }));
  return { field, displayName, aggregations };
}
