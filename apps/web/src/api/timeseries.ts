import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useAsOf, withQuery } from '../address.js';
import { get } from './http.js';

export type Long = number | bigint;

/** The latest points, oldest first. In the past, the latest of those that had been written by then. */
export function usePoints<Point>(urn: string, aspectName: string, limit = 200): UseQueryResult<Point[]> {
  const params = { limit, loggedThrough: useAsOf() };
  const path = withQuery(`/api/v1/entities/${encodeURIComponent(urn)}/timeseries/${aspectName}`, params);
  return useQuery({
    queryKey: [path],
    queryFn: async () => (await get<{ points: { value: Point }[] }>(path)).points.map(({ value }) => value).reverse(),
  });
}
