import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Arguments } from '#core/api/client';
import { useAsOf } from '../address.js';
import { call } from './http.js';

const ROUTE = 'GET /api/v1/entities/:urn/timeseries/:aspect';

export type Long = number | bigint;

/** A point, and the name of the asset that has it. */
export type NamedPoint<Point> = Point & { readonly urn: string; readonly time: number };

/** The latest points, oldest first. In the past, the latest of those that had been written by then. */
export function usePoints<Point>(urn: string, aspect: string, limit = 200): UseQueryResult<Point[]> {
  const query = { urn, aspect, limit, loggedThrough: useAsOf() };
  return useQuery({ queryKey: ['points', query], queryFn: () => fetchPoints<Point>(query) });
}

/** The same for several names. With `perSeries`, the limit holds for each scope and granularity of each. */
export function usePointsOfNames<Point extends { readonly timestampMillis: Long }>(
  urns: readonly string[],
  aspect: string,
  options: { limit: number; perSeries?: boolean },
): UseQueryResult<NamedPoint<Point>[]> {
  const query = { aspect, ...options, loggedThrough: useAsOf() };
  const pointsOf = async (urn: string): Promise<NamedPoint<Point>[]> =>
    (await fetchPoints<Point>({ ...query, urn })).map((point) => ({
      ...point,
      urn,
      time: Number(point.timestampMillis),
    }));
  return useQuery({
    queryKey: ['points', urns, query],
    queryFn: async () => (await Promise.all(urns.map(pointsOf))).flat().sort((a, b) => a.time - b.time),
  });
}

async function fetchPoints<Point>(query: Arguments<typeof ROUTE>): Promise<Point[]> {
  const { points } = await call(ROUTE, query);
  return points.map(({ value }) => value as Point).reverse();
}
