import { Controller, Get, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import { Failure } from '#base/errors';
import type { Principal } from '#core/access';
import { parseInput, queryFlag, queryList } from '#core/api';
import { History } from '#core/catalog';
import { Caller } from '#server/http';
import { CATEGORIES, timelineOf, type DiffedChange, type Transaction } from './timeline.js';

const PAGE_SIZE = 1000;

/** DataHub's clients send 0 or -1 for "no bound". */
const bound = z
  .string()
  .regex(/^-?\d{1,16}$/, 'must be epoch milliseconds')
  .transform((text) => (Number(text) > 0 ? Number(text) : undefined))
  .optional();

const timelineQuery = z.object({
  categories: queryList()
    .transform((lists) => lists.flatMap((list) => list.toUpperCase().split(',')))
    .transform((names) => names.map((name) => (name === 'OWNER' ? 'OWNERSHIP' : name)))
    .pipe(z.array(z.enum(CATEGORIES)))
    .default([...CATEGORIES]),
  startTime: bound,
  endTime: bound,
  raw: queryFlag.default(false),
  includeVersionSet: queryFlag.default(false),
});

@Controller('openapi/v2/timeline/v1/:urn')
export class TimelineController {
  constructor(private readonly history: History) {}

  @Get()
  async timeline(
    @Caller() principal: Principal,
    @Param('urn') urn: string,
    @Query() query: unknown,
  ): Promise<Omit<Transaction, 'rawDiff'>[]> {
    const { categories, startTime = 0, endTime = Infinity, raw, includeVersionSet } = parseInput(timelineQuery, query);
    const changes = await this.changesOf(principal, urn);
    if (includeVersionSet && changes.some(({ aspectName }) => aspectName === 'versionProperties')) {
      throw new Failure('unsupported', 'includeVersionSet is not supported: ask for each version by its own URN');
    }
    // Versions count from the start of history, so that a change has one number whichever range is asked for.
    return timelineOf(changes, categories)
      .filter(({ timestamp }) => startTime <= timestamp && timestamp <= endTime)
      .map(({ rawDiff, ...transaction }) => (raw ? { ...transaction, rawDiff } : transaction));
  }

  private async changesOf(principal: Principal, entity: string): Promise<DiffedChange[]> {
    const changes: DiffedChange[] = [];
    for (let through: number | undefined, more = true; more;) {
      const page = await this.history.page(principal, {
        urn: entity,
        kind: 'aspect',
        limit: PAGE_SIZE,
        cursor: through,
      });
      for (const { urn, aspectName, time, actor, diff = [] } of page.changes)
        changes.push({ urn, aspectName, time, actor, diff });
      [through, more] = [Number(page.cursor), page.cursor !== undefined];
    }
    return changes.reverse();
  }
}
