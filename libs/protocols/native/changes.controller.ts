import { Readable } from 'node:stream';
import { Controller, Get, Headers, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { Principal } from '#core/access';
import { Caller, Shutdown } from '#server/http';
import { parseInput, queryCount, queryMoment, queryText } from '#core/api';
import { stringifyJson } from '#base/json';
import { messageOf } from '#base/errors';
import { Feed, type FeedPage, type FeedQuery } from '../../../apps/coordinator/src/log/feed.js';
import { pageLimit, waitMs } from '../../../apps/coordinator/src/log/paging.js';

const changesQuery = z.object({
  after: queryCount.optional(),
  since: queryMoment.optional(),
  until: queryMoment.optional(),
  limit: pageLimit.default(1000),
  wait: waitMs,
  entityType: queryText.optional(),
  aspect: queryText.optional(),
  urn: queryText.optional(),
  runId: queryText.optional(),
});
const resumeHeaders = z.object({ 'last-event-id': queryCount.optional() });

const HEARTBEAT_MS = 15_000;

@Controller('api/v1/changes')
export class ChangesController {
  constructor(
    private readonly feed: Feed,
    private readonly shutdown: Shutdown,
  ) {}

  @Get()
  async changes(
    @Caller() principal: Principal,
    @Query() given: unknown,
    @Headers() headers: Record<string, string>,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { after, since, until, wait, aspect, ...rest } = parseInput(changesQuery, given);
    const starts = [
      after,
      since && (await this.feed.sequenceOf(since)),
      parseInput(resumeHeaders, headers)['last-event-id'],
    ].filter((start) => start !== undefined);
    const query: FeedQuery = {
      ...rest,
      aspectName: aspect,
      after: starts.length > 0 ? Math.max(...starts) : undefined,
      until: until && (await this.feed.sequenceOf(until)),
      waitMs: wait,
      signal: this.shutdown.signalFor(reply),
    };
    if (!headers.accept?.includes('text/event-stream')) return void reply.send(await this.feed.page(principal, query));

    // The first page is read before the stream starts, so that a bad cursor still gets its status.
    const streamed = { ...query, limit: Math.max(query.limit, 1) };
    const first = await this.feed.page(principal, { ...streamed, waitMs: 0 });
    const events = Readable.from(this.events(principal, streamed, first), { highWaterMark: 1 });
    void reply.type('text/event-stream; charset=utf-8').header('cache-control', 'no-cache').send(events);
  }

  /** Reads a page only when the client has taken the last, so a slow reader costs no memory. */
  private async *events(principal: Principal, query: FeedQuery, first: FeedPage): AsyncGenerator<string> {
    try {
      for (
        let page = first;
        ;
        page = await this.feed.page(principal, { ...query, after: page.through, waitMs: HEARTBEAT_MS })
      ) {
        const events = page.changes.map((change) => `id: ${change.sequence}\ndata: ${stringifyJson(change)}\n\n`);
        yield events.join('') || ': no change\n\n';
        if (query.signal.aborted || page.through >= (query.until ?? Infinity)) return;
      }
    } catch (error) {
      yield `event: error\ndata: ${stringifyJson({ detail: messageOf(error) })}\n\n`;
    }
  }
}
