import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useAsOf } from '../address.js';
import { call } from './http.js';

export type Long = number | bigint;

/** The latest points, oldest first. In the past, the latest of those that had been written by then. */
export function usePoints<Point>(urn: string, aspectName: string, limit = 200): UseQueryResult<Point[]> {
  const query = { urn, aspect: aspectName, limit, loggedThrough: useAsOf() };
  return useQuery({
    queryKey: ['points', query],
    queryFn: async () => {
      const { points } = await call('GET /api/v1/entities/:urn/timeseries/:aspect', query);
      return points.map(({ value }) => value as Point).reverse();
    },
  });
}
