import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { LoggedChange, Reply, RollbackReply } from '#core/api';
import type { Run } from '#core/events';
import { call } from './http.js';
import { usePages, type Paged } from './paged.js';

export function useRuns(): Paged<Run> {
  return usePages('GET /api/v1/runs', { limit: 50 }, (page) => page.runs);
}

export function useRun(id: string): Paged<LoggedChange, Reply<'GET /api/v1/runs/:id'>> {
  return usePages('GET /api/v1/runs/:id', { id, limit: 100 }, (page) => page.changes);
}

/** Never cached: the user is about to act on it. */
export function useRollbackPreview(id: string): UseQueryResult<RollbackReply> {
  return useQuery({
    queryKey: ['rollback preview', id],
    queryFn: () => call('POST /api/v1/runs/:id/rollback', { id, dryRun: true }),
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
}

export function rollBack(id: string): Promise<RollbackReply> {
  return call('POST /api/v1/runs/:id/rollback', { id });
}
