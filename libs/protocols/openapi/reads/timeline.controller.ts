import { Controller, Get, Param, Query } from '@nestjs/common';
import { z } from 'zod';
import type { Principal } from '#core/access';
import { Caller } from '#server/http';
import { parseInput, queryFlag, queryList } from '#core/api';
import { Failure } from '#base/errors';
import { History } from '../../../../apps/coordinator/src/history/history.js';
import { CATEGORIES, timelineOf, type DiffedChange } from './timeline.js';

const PAGE_SIZE = 1000;

/** DataHub's clients send 0 or -1 for "no bound". */
const bound = z
  .string()
  .regex(/^-?\d{1,16}$/, 'must be epoch milliseconds')
  .transform((text) => (Number(text) > 0 ? Number(text) : undefined))
  .optional();

const timelineQuery = z.object({
  categories: queryList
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
  async timeline(@Caller() principal: Principal, @Param('urn') urn: string, @Query() query: unknown): Promise<object> {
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
    for (let after: number | undefined, more = true; more;) {
      const page = await this.history.page(principal, { urn: entity, kinds: ['aspect'], after, limit: PAGE_SIZE });
      changes.push(
        ...page.entries.map(({ urn, aspectName, time, actor, diff }) => ({ urn, aspectName, time, actor, diff })),
      );
      after = page.entries.at(-1)?.sequence;
      more = page.more;
    }
    return changes;
  }
}
