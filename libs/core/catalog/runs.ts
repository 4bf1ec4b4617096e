import type { Principal } from '#core/access';
import type { Input, Reply, RollbackReply, RunSummary } from '#core/api';

export type RunsQuery = Input<'GET /api/v1/runs'>;
export type RunsPage = Reply<'GET /api/v1/runs'>;
export type RunQuery = Input<'GET /api/v1/runs/:id'>;
export type RunPage = Reply<'GET /api/v1/runs/:id'>;
export type RollbackOrder = Input<'POST /api/v1/runs/:id/rollback'>;

/** Ingestion runs. Every call needs the grant `rollback`, and one about an unknown run is a `notFound` failure. */
export abstract class Runs {
  abstract list(principal: Principal, query: RunsQuery): Promise<RunsPage>;

  /** The run, with those of its changes that the caller may read. */
  abstract show(principal: Principal, query: RunQuery): Promise<RunPage>;

  /** Counts those changes. */
  abstract summary(principal: Principal, id: string): Promise<RunSummary>;

  /** Also needs `WRITE` on all that the run changed. Repeating a call resumes it. */
  abstract rollBack(principal: Principal, order: RollbackOrder): Promise<RollbackReply>;
}
