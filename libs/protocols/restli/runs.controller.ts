import { Body, Controller } from '@nestjs/common';
import { z } from 'zod';
import { requireOperation, type Principal } from '#core/access';
import { LiveModel } from '#core/catalog';
import type { Draft } from '#core/events';
import { Caller } from '#server/http';
import { parseInput, queryText } from '#core/api';
import { RestliAction } from './action.js';
import { LogReader, Runs } from '#storage/postgres';
import { entityTypeOf } from '#base/urn';
import { feedEntry } from '../../../apps/coordinator/src/log/feed-entry.js';
import { Rollbacks } from '../../../apps/coordinator/src/runs/rollbacks.js';

const count = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);
const listBody = z.object({ pageOffset: count.default(0), pageSize: count.min(1).default(100) });
const describeBody = z.object({
  runId: queryText,
  start: count.default(0),
  count: count.default(100),
  includeAspect: z.boolean().default(false),
});
const rollbackBody = z.object({ runId: queryText, dryRun: z.boolean().default(false) });

const PAGE = 1000;

/** What `datahub ingest list-runs`, `show` and `rollback` call. */
@Controller()
export class RestliRunsController {
  constructor(
    private readonly runs: Runs,
    private readonly reader: LogReader,
    private readonly rollbacks: Rollbacks,
    private readonly liveModel: LiveModel,
  ) {}

  @RestliAction('runs', 'list')
  async list(@Caller() principal: Principal, @Body() body: unknown): Promise<object> {
    requireOperation(principal, 'rollback');
    const { pageOffset, pageSize } = parseInput(listBody, body ?? {});
    const runs = await this.runs.latest({ offset: pageOffset, limit: pageSize });
    return { value: runs.map(({ runId, endedAt, changes }) => ({ runId, timestamp: endedAt, rows: changes })) };
  }

  @RestliAction('runs', 'describe')
  async describe(@Caller() principal: Principal, @Body() body: unknown): Promise<object> {
    requireOperation(principal, 'rollback');
    const { runId, start, count, includeAspect } = parseInput(describeBody, body);
    const run = await this.runs.get(runId);
    const rows: object[] = [];
    for (let after = (run?.firstSequence ?? 0) - 1, seen = 0, more = run !== undefined; more && rows.length < count;) {
      const page = await this.reader.changes({
        runId,
        after,
        through: run?.lastSequence,
        scope: principal.readScope,
        limit: PAGE,
      });
      for (const change of page.changes) {
        if (seen++ < start || rows.length >= count) continue;
        rows.push({
          ...this.rowOf(change),
          aspect: includeAspect ? feedEntry(this.liveModel.current, change).value : undefined,
        });
      }
      [after, more] = [page.changes.at(-1)?.sequence ?? after, page.more];
    }
    return { value: rows };
  }

  /** `safe` makes no difference: a rollback never soft-deletes, and never removes what another run wrote. */
  @RestliAction('runs', 'rollback')
  async rollback(@Caller() principal: Principal, @Body() body: unknown): Promise<object> {
    const { runId, dryRun } = parseInput(rollbackBody, body);
    const report = await this.rollbacks.rollBack(principal, runId, dryRun);
    const unsafe = [...new Set(report.conflicts.map(({ urn }) => urn))];
    return {
      value: {
        aspectRowSummaries: report.drafts.map((draft) => ({ ...this.rowOf(draft), runId })),
        entitiesAffected: report.entities,
        entitiesDeleted: report.entitiesDeleted,
        aspectsReverted: report.restored + report.deleted,
        aspectsAffected: report.kept,
        unsafeEntitiesCount: unsafe.length,
        unsafeEntities: unsafe.map((urn) => ({ urn })),
      },
    };
  }

  private rowOf({ urn, aspectName, runId, time, version }: Draft): object {
    const keyAspect = this.liveModel.current.model.entity(entityTypeOf(urn))?.keyAspect.name === aspectName;
    return { urn, aspectName, runId, timestamp: time, version, keyAspect };
  }
}
