import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ListedRun, LoggedChange, RollbackReply, RunSummary } from '#core/api';
import type { Arguments } from '#core/api/client';
import { ApiError, call } from './http.js';
import { usePages, type Paged } from './paged.js';

export function useRuns(shown: { edits: boolean; jobs: boolean }): Paged<ListedRun> {
  return usePages('GET /api/v1/runs', { ...shown, limit: 50 }, (page) => page.runs);
}

/** Null if no run of this id has changed anything. */
export function useRun(id: string): UseQueryResult<ListedRun | null> {
  return useQuery({
    queryKey: ['run', id],
    queryFn: () =>
      fetchRun(id).catch((error: unknown) => {
        if (error instanceof ApiError && error.status === 404) return null;
        throw error;
      }),
  });
}

export function useRunChanges(query: Arguments<'GET /api/v1/runs/:id'>): Paged<LoggedChange> {
  return usePages('GET /api/v1/runs/:id', { ...query, limit: 100 }, (page) => page.changes);
}

export function useRunSummary(id: string): UseQueryResult<RunSummary> {
  return useQuery({ queryKey: ['run summary', id], queryFn: () => call('GET /api/v1/runs/:id/summary', { id }) });
}

/** Never cached: the user is about to act on it. */
export function useRollbackPreview(id: string): UseQueryResult<RollbackReply> {
  return useQuery({
    queryKey: ['rollback preview', id],
    queryFn: () => fetchPreview(id),
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
}

/** Without a `report`, the reply was lost and the log shows that the run is rolled back. */
export interface RolledBack {
  readonly report?: RollbackReply;
}

/**
 * Does what the preview at that sequence showed, or nothing. A browser repeats a request whose connection broke, so a conflict
 * too may mean that it is done.
 */
export async function rollBack({ runId: id, rollbacks = [] }: ListedRun, previewed: number): Promise<RolledBack> {
  try {
    return { report: await call('POST /api/v1/runs/:id/rollback', { id, previewed }) };
  } catch (error) {
    const status = error instanceof ApiError ? error.status : 0;
    if (status >= 400 && status < 500 && status !== 409) throw error;
    const cause = error instanceof ApiError && status > 0 ? error.message.replace(/\.?$/, '.') : 'No reply came.';
    const [run, left] = await Promise.all([fetchRun(id), fetchPreview(id)]).catch(() => {
      throw new Error(`${cause} It is not known whether the run was rolled back. Trying again is safe.`);
    });
    const hasBegun = (run.rollbacks ?? []).length > rollbacks.length;
    if (hasBegun && left.restored + left.deleted === 0) return {};
    if (hasBegun) throw new Error(`${cause} A part is rolled back. This preview shows what is left.`, { cause: error });
    const advice =
      status === 409
        ? 'The catalog has changed since the preview, so nothing was rolled back. This is the new preview.'
        : `${cause} The log shows no rollback so far. Trying again is safe.`;
    throw new Error(advice, { cause: error });
  }
}

async function fetchRun(id: string): Promise<ListedRun> {
  return (await call('GET /api/v1/runs/:id', { id, limit: 0 })).run;
}

function fetchPreview(id: string): Promise<RollbackReply> {
  return call('POST /api/v1/runs/:id/rollback', { id, dryRun: true });
}
