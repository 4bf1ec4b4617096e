import type { Principal } from '#core/access';
import type { Input, Reply } from '#core/api';

export type PipelineQuery = Input<'GET /api/v1/pipelines/:name/entities'>;
export type PipelinePage = Reply<'GET /api/v1/pipelines/:name/entities'>;

/** What the sources of runs have stated. */
export abstract class Pipelines {
  /** In the order of their URNs, of those that the caller may read. Soft-deleted ones are left out. */
  abstract entities(principal: Principal, query: PipelineQuery): Promise<PipelinePage>;
}
