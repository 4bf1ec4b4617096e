import {
  keepPreviousData,
  useInfiniteQuery,
  type InfiniteData,
  type UseInfiniteQueryResult,
} from '@tanstack/react-query';
import type { PagedRouteKey, Reply } from '#core/api';
import type { Arguments } from '#core/api/client';
import { call } from './http.js';

export interface Paged<Item, Page = unknown> {
  /** The items of every page so far. Absent until the first has come. */
  readonly data: readonly Item[] | undefined;
  readonly firstPage: Page | undefined;
  readonly error: Error | null;
  /** Why the last `loadMore` failed. */
  readonly moreError?: Error | null;
  readonly isFetching: boolean;
  /** With `keepPrevious`: the items are those of the parameters before. */
  readonly isOutdated?: boolean;
  readonly refetch: () => unknown;
  /** Absent after the last page. */
  readonly loadMore: (() => void) | undefined;
}

export function flattened<Item, Page>(
  query: UseInfiniteQueryResult<InfiniteData<Page>>,
  itemsOf: (page: Page) => readonly Item[],
): Paged<Item, Page> {
  const { data, error, isFetching, refetch, hasNextPage, fetchNextPage, isFetchNextPageError } = query;
  return {
    data: data?.pages.flatMap(itemsOf),
    firstPage: data?.pages[0],
    error: isFetchNextPageError ? null : error,
    moreError: isFetchNextPageError ? error : null,
    isFetching,
    isOutdated: query.isPlaceholderData,
    refetch,
    loadMore: hasNextPage ? () => void fetchNextPage() : undefined,
  };
}

/** Follows the `cursor` of a native route. With `keepPrevious`, the last result stays until one for new parameters comes. */
export function usePages<Key extends PagedRouteKey, Item>(
  key: Key,
  given: Arguments<Key>,
  itemsOf: (page: Reply<Key>) => readonly Item[],
  { keepPrevious = false, enabled = true } = {},
): Paged<Item, Reply<Key>> {
  const query = useInfiniteQuery({
    queryKey: [key, given],
    queryFn: ({ pageParam: cursor }) => call(key, { ...given, cursor }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => (page as { cursor?: string }).cursor,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    enabled,
  });
  return flattened(query, itemsOf);
}
