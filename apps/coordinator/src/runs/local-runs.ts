import { Injectable } from '@nestjs/common';
import { Failure, quote } from '#base/errors';
import { requireOperation, type Principal } from '#core/access';
import type { ListedRun, RollbackReply, RunSummary } from '#core/api';
import {
  Catalog,
  LiveModel,
  Runs,
  type RollbackOrder,
  type RunPage,
  type RunQuery,
  type RunsPage,
  type RunsQuery,
} from '#core/catalog';
import { isSingleEdit, NO_RUN, type Run } from '#core/events';
import { RunFacts, RunStore } from '#storage/postgres';
import { entriesFor } from '../log/feed-entry.js';
import { withRollbacks } from './rollback-state.js';
import { Rollbacks } from './rollbacks.js';
import { RunChanges } from './run-changes.js';

@Injectable()
export class LocalRuns extends Runs {
  constructor(
    private readonly store: RunStore,
    private readonly facts: RunFacts,
    private readonly changes: RunChanges,
    private readonly rollbacks: Rollbacks,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
  ) {
    super();
  }

  async list(principal: Principal, { limit, cursor, edits = true, jobs = true }: RunsQuery): Promise<RunsPage> {
    requireOperation(principal, 'rollback');
    const found = await this.store.latest(principal.readScope, { limit: limit + 1, before: cursor, edits, jobs });
    const listed = await this.listed(
      principal,
      found.slice(0, limit).map(({ place, ...run }) => run),
    );
    const runs = listed.filter(({ rollbackOf = '' }) => edits || !isSingleEdit(rollbackOf));
    return { runs, cursor: found.length > limit ? found[limit - 1]?.place.toString() : undefined };
  }

  async show(principal: Principal, query: RunQuery): Promise<RunPage> {
    requireOperation(principal, 'rollback');
    const found = await this.existing(principal, query.id);
    const [run = found] = await this.listed(principal, [found]);
    return { run, ...(await this.changes.page(principal.readScope, run, query)) };
  }

  async summary(principal: Principal, id: string): Promise<RunSummary> {
    requireOperation(principal, 'rollback');
    return this.changes.summary(principal.readScope, await this.existing(principal, id));
  }

  async rollBack(principal: Principal, order: RollbackOrder): Promise<RollbackReply> {
    const { id } = order;
    if (!(await this.rollbacks.isOwnEdit(principal, id))) requireOperation(principal, 'rollback');
    if (id === NO_RUN)
      throw new Failure('invalid', `${NO_RUN} stands for every write that named no run, so it cannot be rolled back`);
    await this.existing(principal, id);
    const { drafts, ...report } = await this.rollbacks.rollBack(principal, order);
    return {
      ...report,
      changes: await entriesFor({ catalog: this.catalog, bound: this.liveModel.current, principal }, drafts),
    };
  }

  private async listed({ readScope }: Principal, runs: readonly Run[]): Promise<ListedRun[]> {
    if (runs.length === 0) return [];
    const from = runs.reduce((least, { firstSequence }) => Math.min(least, firstSequence), Infinity);
    return withRollbacks(runs, await this.facts.rollbacks(readScope, from));
  }

  private async existing({ readScope }: Principal, id: string): Promise<Run> {
    const run = await this.store.get(readScope, id);
    if (!run) throw new Failure('notFound', `no run ${quote(id)} has changed anything`);
    return run;
  }
}
