import { Controller, Get, Query } from '@nestjs/common';
import { z } from 'zod';
import type { Principal } from '#core/access';
import { Caller } from '#server/http';
import { parseInput, queryCount } from '#core/api';
import { Rejections } from '#storage/postgres';
import { pageLimit } from '../../../apps/coordinator/src/log/paging.js';

const rejectionsQuery = z.object({ limit: pageLimit.default(100), cursor: queryCount.optional() });

@Controller('api/v1/rejections')
export class RejectionsController {
  constructor(private readonly rejections: Rejections) {}

  @Get()
  async list(@Caller() principal: Principal, @Query() query: unknown): Promise<object> {
    const { limit, cursor } = parseInput(rejectionsQuery, query);
    const found = await this.rejections.latest(principal.readScope, limit + 1, cursor);
    const rejections = found
      .slice(0, limit)
      .map(({ origin, ...rejection }) => ({ ...rejection, source: origin ? 'kafka' : 'async', ...origin }));
    return { rejections, cursor: found.length > limit ? rejections.at(-1)?.id.toString() : undefined };
  }
}
