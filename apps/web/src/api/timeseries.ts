import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useAsOf, withQuery } from '../address.js';
import { get } from './http.js';
import { isAtOrBefore } from './log.js';

interface StoredPoint<Point> {
  readonly value: Point;
  readonly sequence: number;
  readonly time: number;
}

/** The latest points, oldest first. In the past, only those of them that had been written by then. */
export function usePoints<Point>(urn: string, aspectName: string, limit = 200): UseQueryResult<Point[]> {
  const asOf = useAsOf();
  const path = withQuery(`/api/v1/entities/${encodeURIComponent(urn)}/timeseries/${aspectName}`, { limit });
  return useQuery({
    queryKey: [path],
    queryFn: () => get<{ points: StoredPoint<Point>[] }>(path),
    select: ({ points }) =>
      points
        .filter((point) => isAtOrBefore(point, asOf))
        .map(({ value }) => value)
        .reverse(),
  });
}
