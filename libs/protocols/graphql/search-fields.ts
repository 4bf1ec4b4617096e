import { entityTypeOf, parseUrn } from '#base/urn';
import { MAX_PAGE_SIZE, type Facet } from '#core/api';
import type { SearchQuery, Selection } from '#core/catalog';
import { pageOf, selectionOf, type PageInput, type SelectionInput, type Unset } from './inputs.js';
import { entityTypeSymbol } from './names.js';
import type { EntityRef, Reads } from './reads.js';

interface SortCriterion {
  readonly field: string;
  readonly sortOrder: 'ASCENDING' | 'DESCENDING';
}

export type SearchInput = SelectionInput &
  PageInput &
  Unset<{ scrollId: string; sortInput: Unset<{ sortCriterion: SortCriterion; sortCriteria: SortCriterion[] }> }>;

export interface SearchResults {
  readonly start: number;
  readonly count: number;
  readonly total: number;
  readonly nextScrollId?: string;
  readonly facets: readonly object[];
  readonly searchResults: readonly { readonly entity: EntityRef }[];
}

/** Answers every search, whether it pages by `start` or by `scrollId`. What `overrides` sets takes the place of the input's. */
export async function searchEntities(
  input: SearchInput,
  reads: Reads,
  overrides: Partial<SearchQuery> = {},
): Promise<SearchResults> {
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
    ...overrides,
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

/** Every match, soft-deleted ones too. */
export async function findAll(selection: Selection, reads: Reads): Promise<Set<string>> {
  const found = new Set<string>();
  let cursor: string | undefined;
  do {
    const query = { ...selection, includeSoftDeleted: true, limit: MAX_PAGE_SIZE, cursor };
    const page = await reads.query(({ search }) => search.search(query, reads.principal));
    for (const { urn } of page.results) found.add(urn);
    cursor = page.cursor;
  } while (cursor);
  return found;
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
