import { Controller, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { requireOperation, type Principal } from '#core/access';
import { LiveModel } from '#core/catalog';
import { Caller } from '#server/http';
import { parseInput, queryCount, queryFlag, queryText } from '#core/api';
import { Failure, quote } from '#base/errors';
import { LogReader, Runs } from '#storage/postgres';
import { diffedEntry } from '../../../apps/coordinator/src/log/feed-entry.js';
import { pageLimit } from '../../../apps/coordinator/src/log/paging.js';
import { Rollbacks } from '../../../apps/coordinator/src/runs/rollbacks.js';

const pageQuery = z.object({ limit: pageLimit.default(100), cursor: queryCount.optional() });
const rollbackQuery = z.object({ dryRun: queryFlag.default(false) });

@Controller('api/v1/runs')
export class RunsController {
  constructor(
    private readonly runs: Runs,
    private readonly reader: LogReader,
    private readonly rollbacks: Rollbacks,
    private readonly liveModel: LiveModel,
  ) {}

  @Get()
  async list(@Caller() principal: Principal, @Query() query: unknown): Promise<object> {
    requireOperation(principal, 'rollback');
    const { limit, cursor } = parseInput(pageQuery, query);
    const found = await this.runs.latest({ limit: limit + 1, before: cursor });
    const runs = found.slice(0, limit);
    return { runs, cursor: found.length > limit ? runs.at(-1)?.firstSequence.toString() : undefined };
  }

  @Get(':id')
  async show(@Caller() principal: Principal, @Param('id') id: string, @Query() query: unknown): Promise<object> {
    requireOperation(principal, 'rollback');
    const { limit, cursor = 0 } = parseInput(pageQuery, query);
    const run = await this.runs.get(parseInput(queryText, id));
    if (!run) throw new Failure('notFound', `no run ${quote(id)} has changed anything`);
    const span = { after: Math.max(cursor, run.firstSequence - 1), through: run.lastSequence };
    const { changes, more } = await this.reader.changes({ ...span, runId: id, scope: principal.readScope, limit });
    return {
      run,
      changes: changes.map((change) => diffedEntry(this.liveModel.current, change)),
      cursor: more ? changes.at(-1)?.sequence.toString() : undefined,
    };
  }

  @Post(':id/rollback')
  @HttpCode(200)
  async rollback(
    @Caller() principal: Principal,
    @Param('id') id: string,
    @Query() query: unknown,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<object> {
    const { drafts, ...report } = await this.rollbacks.rollBack(
      principal,
      parseInput(queryText, id),
      parseInput(rollbackQuery, query).dryRun,
    );
    reply.header('cadastre-sequence', report.sequence);
    return { ...report, changes: drafts.map((change) => diffedEntry(this.liveModel.current, change)) };
  }
}
