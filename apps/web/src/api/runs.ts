import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Run } from '#core/events';
import { withQuery } from '../address.js';
import { post } from './http.js';
import type { LoggedChange } from './log.js';
import { usePages, type Paged } from './paged.js';

export type { Run };

export interface RunPage {
  readonly run: Run;
  readonly changes: readonly LoggedChange[];
  readonly cursor?: string;
}

/** An aspect that a rollback leaves as it is. */
export interface Kept {
  readonly urn: string;
  readonly aspectName: string;
  readonly reason: 'editedLater' | 'trimmed' | 'inUse';
  readonly actor?: string;
}

export interface RollbackReport {
  /** The rollback's own run, if it logged anything. */
  readonly runId?: string;
  readonly entities: number;
  readonly restored: number;
  readonly deleted: number;
  readonly kept: number;
  /** The first of each. */
  readonly changes: readonly LoggedChange[];
  readonly conflicts: readonly Kept[];
}

const pathOf = (id: string): string => `/api/v1/runs/${encodeURIComponent(id)}`;

export function useRuns(): Paged<Run> {
  return usePages('/api/v1/runs', { limit: 50 }, (page: { runs: Run[]; cursor?: string }) => page.runs);
}

export function useRun(id: string): Paged<LoggedChange, RunPage> {
  return usePages(pathOf(id), { limit: 100 }, (page: RunPage) => page.changes);
}

/** Never cached: the user is about to act on it. */
export function useRollbackPreview(id: string): UseQueryResult<RollbackReport> {
  return useQuery({
    queryKey: ['rollback preview', id],
    queryFn: () => post<RollbackReport>(withQuery(`${pathOf(id)}/rollback`, { dryRun: true })),
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
}

export function rollBack(id: string): Promise<RollbackReport> {
  return post(`${pathOf(id)}/rollback`);
}
