import { Body, Controller } from '@nestjs/common';
import { z } from 'zod';
import { unlessFailure } from '#base/errors';
import type { JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { Principal } from '#core/access';
import { parseInput, queryText, type LoggedChange } from '#core/api';
import { LiveModel, Runs } from '#core/catalog';
import { Caller } from '#server/http';
import { RestliAction, type ActionReply } from './action.js';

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

interface Row {
  readonly urn: string;
  readonly aspectName: string;
  readonly runId: string;
  readonly timestamp: number;
  readonly version: number;
  readonly keyAspect: boolean;
  readonly aspect?: JsonObject;
}

interface RollbackSummary {
  readonly aspectRowSummaries: Row[];
  readonly entitiesAffected: number;
  readonly entitiesDeleted: number;
  readonly aspectsReverted: number;
  readonly aspectsAffected: number;
  readonly unsafeEntitiesCount: number;
  readonly unsafeEntities: { urn: string }[];
}

/** What `datahub ingest list-runs`, `show` and `rollback` call. */
@Controller()
export class RestliRunsController {
  constructor(
    private readonly runs: Runs,
    private readonly liveModel: LiveModel,
  ) {}

  @RestliAction('runs', 'list')
  async list(
    @Caller() principal: Principal,
    @Body() body: unknown,
  ): ActionReply<{ runId: string; timestamp: number; rows: number }[]> {
    const { pageOffset, pageSize } = parseInput(listBody, body ?? {});
    const { runs } = await this.runs.list(principal, { limit: pageOffset + pageSize });
    return {
      value: runs
        .slice(pageOffset)
        .map(({ runId, endedAt, changes }) => ({ runId, timestamp: endedAt, rows: changes })),
    };
  }

  @RestliAction('runs', 'describe')
  async describe(@Caller() principal: Principal, @Body() body: unknown): ActionReply<Row[]> {
    const { runId: id, start, count, includeAspect } = parseInput(describeBody, body);
    const rows: Row[] = [];
    let [cursor, seen] = ['0' as string | undefined, 0];
    do {
      const page = await unlessFailure(
        'notFound',
        this.runs.show(principal, { id, limit: PAGE, cursor: Number(cursor) }),
      );
      for (const change of page?.changes ?? []) {
        if (seen++ >= start && rows.length < count)
          rows.push({ ...this.rowOf(change), aspect: includeAspect ? change.value : undefined });
      }
      cursor = page?.cursor;
    } while (cursor !== undefined && rows.length < count);
    return { value: rows };
  }

  /** `safe` makes no difference: a rollback never soft-deletes, and never removes what another run wrote. */
  @RestliAction('runs', 'rollback')
  async rollback(@Caller() principal: Principal, @Body() body: unknown): ActionReply<RollbackSummary> {
    const { runId, dryRun } = parseInput(rollbackBody, body);
    const report = await this.runs.rollBack(principal, { id: runId, dryRun });
    const unsafe = [...new Set(report.conflicts.map(({ urn }) => urn))];
    return {
      value: {
        aspectRowSummaries: report.changes.map((change) => ({ ...this.rowOf(change), runId })),
        entitiesAffected: report.entities,
        entitiesDeleted: report.entitiesDeleted,
        aspectsReverted: report.restored + report.deleted,
        aspectsAffected: report.kept,
        unsafeEntitiesCount: unsafe.length,
        unsafeEntities: unsafe.map((urn) => ({ urn })),
      },
    };
  }

  private rowOf({ urn, aspectName, runId, time, version }: LoggedChange): Row {
    const keyAspect = this.liveModel.current.model.entity(entityTypeOf(urn))?.keyAspect.name === aspectName;
    return { urn, aspectName, runId, timestamp: time, version, keyAspect };
  }
}
