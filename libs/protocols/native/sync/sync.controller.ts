import { Controller, Get, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { requireOperation, type Principal } from '#core/access';
import { LogSource } from '#core/catalog';
import type { Cursor, Page } from '#core/events';
import { Caller, Shutdown } from '#server/http';
import { parseInput, queryCount } from '#core/api';
import { pageLimit, waitMs } from '../../../../apps/coordinator/src/log/paging.js';

const deltaQuery = z.object({
  after: queryCount.default(0),
  afterId: z.string().default(''),
  limit: pageLimit.pipe(z.number().min(1, 'must be 1 or more')).optional(),
  wait: waitMs,
  trimmedThrough: queryCount.optional(),
});

@Controller(['sync', 'druid/coordinator/v1/catalog/sync'])
export class SyncController {
  constructor(
    private readonly log: LogSource,
    private readonly shutdown: Shutdown,
  ) {}

  @Get('delta')
  delta(
    @Caller() principal: Principal,
    @Query() query: unknown,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Page> {
    requireOperation(principal, 'sync');
    const { after, afterId, wait, ...rest } = parseInput(deltaQuery, query);
    return this.log.page({
      ...rest,
      after: { sequence: after, id: afterId },
      waitMs: wait,
      signal: this.shutdown.signalFor(reply),
    });
  }

  @Get('head')
  head(@Caller() principal: Principal): Promise<Cursor> {
    requireOperation(principal, 'sync');
    return this.log.head();
  }

  @Get('model')
  model(@Caller() principal: Principal): ReturnType<LogSource['model']> {
    requireOperation(principal, 'sync');
    return this.log.model();
  }
}
