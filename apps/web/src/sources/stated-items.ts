import { useQueries } from '@tanstack/react-query';
import { plainPath } from '#base/columns';
import type { Place, StatedItem } from '#core/api';
import { useAsOf } from '../address.js';
import { call, graphql } from '../api/http.js';
import { queryClient } from '../api/query-client.js';

export interface StatedItems {
  /** None until they have loaded. */
  readonly at: (place: Place) => readonly StatedItem[];
  /** What is inside an item is listed only where other sources state it, so this is the nearest one around the path. */
  readonly around: (place: Place, path: readonly string[]) => StatedItem | undefined;
}

const keyOf = ({ urn, aspect }: Place): string => `${aspect} ${urn}`;
const textOf = (path: readonly string[]): string => JSON.stringify(path.map(plainPath));

interface Listing {
  readonly items: readonly StatedItem[];
  readonly byPath: ReadonlyMap<string, StatedItem>;
}

/** The page still shows an entity for a moment after it is deleted, or while it goes back to before it was made. */
function exists(urn: string, asOf: string | undefined): Promise<boolean> {
  const query = 'query ($urn: String!, $asOf: String) { entity(urn: $urn, asOf: $asOf) { exists } }';
  return queryClient.fetchQuery({
    queryKey: ['exists', urn, asOf],
    queryFn: async () => (await graphql<{ entity: { exists: boolean } }>(query, { urn, asOf })).entity.exists,
    staleTime: 0,
    gcTime: 0,
  });
}

async function fetchListing({ urn, aspect }: Place, asOf: string | undefined): Promise<Listing> {
  const reply = (await exists(urn, asOf))
    ? await call('GET /api/v1/entities/:urn', { urn, aspect: [aspect], asOf, sources: true })
    : undefined;
  const items = reply?.sources?.[aspect] ?? [];
  return { items, byPath: new Map(items.map((item) => [textOf(item.path), item])) };
}

/** Who stated each item of the aspects at these places. The shell reports a lookup that fails. */
export function useStatedItems(places: readonly Place[]): StatedItems {
  const asOf = useAsOf();
  const distinct = [...new Map(places.map((place) => [keyOf(place), place])).values()];
  const results = useQueries({
    queries: distinct.map((place) => ({
      queryKey: ['sources', keyOf(place), asOf],
      queryFn: () => fetchListing(place, asOf),
    })),
  });
  const listings = new Map(distinct.map((place, at) => [keyOf(place), results[at]?.data]));
  return {
    at: (place) => listings.get(keyOf(place))?.items ?? [],
    around: (place, path) =>
      path
        .map((_, at) => listings.get(keyOf(place))?.byPath.get(textOf(path.slice(0, at + 1))))
        .findLast((item) => item !== undefined),
  };
}

export function isDirectlyIn(list: readonly string[], { path }: StatedItem): boolean {
  return textOf(path.slice(0, -1)) === textOf(list);
}
