import {
  keepPreviousData,
  queryOptions,
  useInfiniteQuery,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { BrowsePage, EntitySummary, SearchHit, SearchPage } from '#core/catalog';
import { withQuery } from '../address.js';
import { get, graphql } from './http.js';
import { flattened, usePages, type Paged } from './paged.js';

export type SearchParams = {
  readonly q?: string;
  readonly type?: readonly string[];
  /** Each is `field:value`. */
  readonly filter?: readonly string[];
  readonly sort?: string;
  readonly facets?: string;
  readonly facetLimit?: number;
  readonly limit?: number;
};

/** What every catalog starts with. It is left out of counts and searches unless its type is asked for. */
export const REFERENCE_TYPES = ['dataPlatform', 'dataType', 'entityType', 'ownershipType'];

export function useSearch(
  { q, type = [], filter = [], ...rest }: SearchParams,
  options = {},
): Paged<SearchHit, SearchPage> {
  const hidden = type.length > 0 ? [] : REFERENCE_TYPES.map((name) => `-_entityType:${name}`);
  const params = { q: q || '*', type, filter: [...filter, ...hidden], limit: 20, ...rest };
  return usePages('/api/v1/search', params, (page: SearchPage) => page.results, options);
}

export function suggestionsQuery(
  q: string,
  type: readonly string[],
): UseQueryOptions<EntitySummary[], Error, EntitySummary[], string[]> {
  const path =
    q.trim() === ''
      ? withQuery('/api/v1/search', { q: '*', type, facets: 'none', limit: 8 })
      : withQuery('/api/v1/autocomplete', { q, type, limit: 8 });
  return queryOptions({
    queryKey: [path],
    queryFn: async ({ signal }) => (await get<{ results: EntitySummary[] }>(path, { signal })).results,
  });
}

export function useSuggestions(q: string, type: readonly string[] = []): UseQueryResult<readonly EntitySummary[]> {
  return useQuery({
    ...suggestionsQuery(q, type),
    enabled: q.trim() !== '' || type.length > 0,
    placeholderData: keepPreviousData,
  });
}

export function useBrowse(path: readonly string[]): Paged<EntitySummary, BrowsePage> {
  return usePages('/api/v1/browse', { path, limit: 50 }, (page: BrowsePage) => page.entities);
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
