import { setTimeout as sleep } from 'node:timers/promises';
import { isFailure } from '#base/errors';
import type { LoggedChange, Reply } from '#core/api';
import type { Arguments } from '#core/api/client';
import type { Client } from '../client.js';
import { note } from '../terminal/print.js';

export type FeedQuery = Arguments<'GET /api/v1/changes'>;

const PAGE_SIZE = 500;
const WAIT_SECONDS = 20;
const RETRY_MS = 1000;

/** The changes that match, oldest first, up to the head that the log had at the start. */
export async function* readFeed(client: Client, query: FeedQuery, after?: number): AsyncGenerator<LoggedChange> {
  for (let end: number | undefined; ;) {
    const { changes, through, head } = await client.call('GET /api/v1/changes', { ...query, after, limit: PAGE_SIZE });
    yield* changes;
    end ??= head;
    if (through >= end || through === after) return;
    after = through;
  }
}

/** Never ends. Once a server has answered, it outlasts that server's restarts, and neither skips nor repeats a change. */
export async function* followFeed(client: Client, query: FeedQuery, after?: number): AsyncGenerator<LoggedChange> {
  let page = await client.call('GET /api/v1/changes', { ...query, after, limit: PAGE_SIZE });
  for (;;) {
    yield* page.changes;
    page = await withRetries(client, {
      ...query,
      since: undefined,
      after: page.through,
      limit: PAGE_SIZE,
      wait: WAIT_SECONDS,
    });
  }
}

async function withRetries(client: Client, query: FeedQuery): Promise<Reply<'GET /api/v1/changes'>> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await client.call('GET /api/v1/changes', query);
    } catch (error) {
      if (!isFailure(error, 'unavailable')) throw error;
      if (attempt === 0) note(`warning: ${error.message}. Trying again.`);
      await sleep(RETRY_MS);
    }
  }
}
