import { Readable } from 'node:stream';
import { z } from 'zod';
import { messageOf } from '#base/errors';
import { stringifyJson } from '#base/json';
import { parseInput, queryCount } from '#core/api';
import { ChangeFeed, History, type FeedPage, type FeedQuery } from '#core/catalog';
import { Authenticator } from '#server/auth';
import { Shutdown } from '#server/http';
import { controller } from './controller.js';

const HEARTBEAT_SECONDS = 15;

const resumeHeaders = z.object({ 'last-event-id': queryCount.optional() });

export const ChangesController = controller(
  { history: History, feed: ChangeFeed, shutdown: Shutdown, authenticator: Authenticator },
  {
    'GET /api/v1/entities/:urn/history': ({ principal, input }, { history }) => history.page(principal, input),
    'GET /api/v1/moment': ({ principal, input }, { history }) => history.moment(principal, input.asOf),

    async 'GET /api/v1/changes'({ principal, input, reply }, { feed, shutdown, authenticator }) {
      const { headers } = reply.request;
      const resumed = parseInput(resumeHeaders, headers)['last-event-id'];
      const query = resumed === undefined ? input : { ...input, after: Math.max(input.after ?? 0, resumed) };
      const signal = shutdown.signalFor(reply);
      if (!headers.accept?.includes('text/event-stream')) return feed.page(principal, query, signal);

      const read: Read = async (more) => {
        const page = await feed.page(principal, { ...query, limit: Math.max(query.limit, 1), ...more }, signal);
        await authenticator.confirm(principal);
        return page;
      };
      // The first page is read before the stream starts, so that a bad cursor still gets its status.
      const first = await read({ wait: 0 });
      reply.type('text/event-stream; charset=utf-8').header('cache-control', 'no-cache');
      return Readable.from(events(first, read, query, signal), { highWaterMark: 1 });
    },
  },
);

type Read = (more: Partial<FeedQuery>) => Promise<FeedPage>;

/** Reads a page only when the client has taken the last, so a slow reader costs no memory. */
async function* events(first: FeedPage, read: Read, { until }: FeedQuery, signal: AbortSignal): AsyncGenerator<string> {
  try {
    for (
      let page = first, after = -1;
      ;
      page = await read({ after, since: undefined, tail: false, wait: HEARTBEAT_SECONDS })
    ) {
      const lines = page.changes.map((change) => `id: ${change.sequence}\ndata: ${stringifyJson(change)}\n\n`);
      yield lines.join('') || ': no change\n\n';
      const ended = until && ('sequence' in until ? page.through >= until.sequence : page.through === after);
      if (ended || signal.aborted) return;
      after = page.through;
    }
  } catch (error) {
    if (!signal.aborted) yield `event: error\ndata: ${stringifyJson({ detail: messageOf(error) })}\n\n`;
  }
}
