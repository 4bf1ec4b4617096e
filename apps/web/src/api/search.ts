import {
  keepPreviousData,
  useInfiniteQuery,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { BrowsePage, EntitySummary, SearchHit, SearchPage } from '#core/api';
import type { Arguments } from '#core/api/client';
import { call, graphql } from './http.js';
import { flattened, usePages, type Paged } from './paged.js';

export type SearchParams = Arguments<'GET /api/v1/search'> & Partial<Record<'type' | 'filter', readonly string[]>>;

/** What every catalog starts with. It is left out of counts and searches unless its type is asked for. */
export const REFERENCE_TYPES = ['dataPlatform', 'dataType', 'entityType', 'ownershipType'];

/** The request behind what a page lists: assets, not their names, and no reference data unless it is asked for. */
export function searchRequest({ q, type = [], filter = [], ...rest }: SearchParams): SearchParams {
  const hidden = type.length > 0 ? [] : REFERENCE_TYPES.map((name) => `-_entityType:${name}`);
  return { q: q || '*', type, filter: [...filter, ...hidden], limit: 20, merge: true, ...rest };
}

export function useSearch(params: SearchParams, options = {}): Paged<SearchHit, SearchPage> {
  return usePages('GET /api/v1/search', searchRequest(params), (page) => page.results, options);
}

export function countQuery(filter: readonly string[]): UseQueryOptions<number> {
  const request = searchRequest({ filter, facets: 'none', limit: 0 });
  return {
    queryKey: ['GET /api/v1/search', 'count', filter],
    queryFn: async () => (await call('GET /api/v1/search', request)).total,
  };
}

export function useSuggestions(q: string): UseQueryResult<readonly EntitySummary[]> {
  return useQuery({
    queryKey: ['suggestions', q],
    queryFn: async ({ signal }) =>
      (await call('GET /api/v1/autocomplete', { q, limit: 8, merge: true }, { signal })).results,
    enabled: q.trim() !== '',
    placeholderData: keepPreviousData,
  });
}

export function useBrowse(path: readonly string[]): Paged<EntitySummary, BrowsePage> {
  return usePages('GET /api/v1/browse', { path, limit: 50, merge: true }, (page) => page.entities);
}

const ROOTS = `query ($input: ScrollAcrossEntitiesInput!) {
  scrollAcrossEntities(input: $input) { nextScrollId searchResults { entity { urn } } }
}`;

/** The URNs at the top of a hierarchy: the entities of these GraphQL types that have no parent. */
export function useRoots(types: readonly string[], parentField: string): Paged<string> {
  type Page = { nextScrollId: string | null; searchResults: { entity: { urn: string } }[] };
  const input = {
    query: '*',
    types,
    count: 50,
    orFilters: [{ and: [{ field: parentField, condition: 'EXISTS', negated: true }] }],
    sortInput: { sortCriteria: [{ field: '_entityName', sortOrder: 'ASCENDING' }] },
    searchFlags: { skipAggregates: true, skipHighlighting: true },
  };
  const query = useInfiniteQuery({
    queryKey: ['roots', types],
    queryFn: async ({ pageParam: scrollId }) =>
      (await graphql<{ scrollAcrossEntities: Page }>(ROOTS, { input: { ...input, scrollId } })).scrollAcrossEntities,
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.nextScrollId,
  });
  return flattened(query, (page) => page.searchResults.map(({ entity }) => entity.urn));
}
