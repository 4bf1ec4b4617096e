import { Injectable } from '@nestjs/common';
import { Failure, quote } from '#base/errors';
import { requireOperation, type Principal } from '#core/access';
import type { RollbackReply } from '#core/api';
import {
  LiveModel,
  Runs,
  type Paging,
  type RollbackOrder,
  type RunPage,
  type RunQuery,
  type RunsPage,
} from '#core/catalog';
import { NO_RUN, type Run } from '#core/events';
import { LogReader, RunStore } from '#storage/postgres';
import { diffedEntry } from '../log/feed-entry.js';
import { Rollbacks } from './rollbacks.js';

@Injectable()
export class LocalRuns extends Runs {
  constructor(
    private readonly store: RunStore,
    private readonly reader: LogReader,
    private readonly rollbacks: Rollbacks,
    private readonly liveModel: LiveModel,
  ) {
    super();
  }

  async list(principal: Principal, { limit, cursor }: Paging): Promise<RunsPage> {
    requireOperation(principal, 'rollback');
    const found = await this.store.latest(principal.readScope, { limit: limit + 1, before: cursor });
    const runs = found.slice(0, limit).map(({ place, ...run }) => run);
    return { runs, cursor: found.length > limit ? found[limit - 1]?.place.toString() : undefined };
  }

  async show(principal: Principal, { id, limit, cursor = 0 }: RunQuery): Promise<RunPage> {
    requireOperation(principal, 'rollback');
    const run = await this.existing(principal, id);
    const span = { after: Math.max(cursor, run.firstSequence - 1), through: run.lastSequence };
    const { changes, more } = await this.reader.changes({ ...span, runId: id, scope: principal.readScope, limit });
    return {
      run,
      changes: changes.map((change) => diffedEntry(this.liveModel.current, change)),
      cursor: more ? changes.at(-1)?.sequence.toString() : undefined,
    };
  }

  async rollBack(principal: Principal, { id, dryRun }: RollbackOrder): Promise<RollbackReply> {
    requireOperation(principal, 'rollback');
    if (id === NO_RUN)
      throw new Failure('invalid', `${NO_RUN} stands for every write that named no run, so it cannot be rolled back`);
    await this.existing(principal, id);
    const { drafts, ...report } = await this.rollbacks.rollBack(principal, id, dryRun);
    return { ...report, changes: drafts.map((draft) => diffedEntry(this.liveModel.current, draft)) };
  }

  private async existing({ readScope }: Principal, id: string): Promise<Run> {
    const run = await this.store.get(readScope, id);
    if (!run) throw new Failure('notFound', `no run ${quote(id)} has changed anything`);
    return run;
  }
}
