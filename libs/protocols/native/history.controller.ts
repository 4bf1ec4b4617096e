import { Controller, Get, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import type { Principal } from '#core/access';
import { Caller } from '#server/http';
import { parseInput, queryCount, queryText } from '#core/api';
import { pageLimit } from '../../../apps/coordinator/src/log/paging.js';
import { History } from '../../../apps/coordinator/src/history/history.js';

const historyQuery = z.object({
  aspect: queryText.optional(),
  limit: pageLimit.refine((limit) => limit > 0, 'must be 1 or more').default(100),
  /** The newest sequence that the page may hold. */
  cursor: queryCount.optional(),
});

@Controller('api/v1/entities/:urn/history')
export class HistoryController {
  constructor(private readonly history: History) {}

  @Get()
  async changes(@Caller() principal: Principal, @Param('urn') urn: string, @Query() query: unknown): Promise<object> {
    const { aspect: aspectName, limit, cursor: through } = parseInput(historyQuery, query);
    const { entries, more } = await this.history.page(principal, {
      urn,
      aspectName,
      limit,
      through,
      newestFirst: true,
    });
    const oldest = entries.at(-1);
    return { changes: entries, cursor: more && oldest ? String(oldest.sequence - 1) : undefined };
  }
}
