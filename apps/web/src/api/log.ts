import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ListedRejection, LoggedChange, RejectionCounts, RejectionFilter, Reply } from '#core/api';
import { call } from './http.js';
import { usePages, type Paged } from './paged.js';

export const isSequence = (asOf: string): boolean => /^\d+$/.test(asOf);

export function isAtOrBefore(
  { sequence, time }: Pick<LoggedChange, 'sequence' | 'time'>,
  asOf: string | undefined,
): boolean {
  if (asOf === undefined) return true;
  return isSequence(asOf) ? sequence <= Number(asOf) : time <= Date.parse(asOf);
}

/** Newest first. Timeseries points come only if they are asked for, or their aspect is. */
export function useHistory(urn: string, aspect?: string, points = false): Paged<LoggedChange> {
  const query = { urn, aspect, points: points || aspect !== undefined, extents: true, limit: 100 };
  return usePages('GET /api/v1/entities/:urn/history', query, (page) => page.changes);
}

export function useMoment(asOf: string | undefined): UseQueryResult<Reply<'GET /api/v1/moment'>> {
  return useQuery({
    queryKey: ['moment', asOf],
    queryFn: () => call('GET /api/v1/moment', { asOf }),
    enabled: asOf !== undefined,
  });
}

export function useRejections(filter: RejectionFilter): Paged<ListedRejection> {
  return usePages('GET /api/v1/rejections', { ...filter, limit: 50 }, (page) => page.rejections);
}

export function useRejectionCounts(filter: RejectionFilter): UseQueryResult<RejectionCounts | undefined> {
  return useQuery({
    queryKey: ['rejection counts', filter],
    queryFn: () => call('GET /api/v1/rejections', { ...filter, counts: true, limit: 0 }),
    select: ({ counts }) => counts,
  });
}
