import { useEffect, useState } from 'react';
import type { LoggedChange, Reply } from '#core/api';
import type { Arguments } from '#core/api/client';
import { ApiError, call } from './http.js';

export interface Feed {
  /** Newest first. Absent until the first have come. */
  readonly changes?: readonly LoggedChange[];
  /** Set while the server does not answer. */
  readonly error?: Error;
}

type ChangesPage = Reply<'GET /api/v1/changes'>;
type Read = (query: Arguments<'GET /api/v1/changes'>) => Promise<ChangesPage>;

const MAX_CHANGES = 100;
/** How far back the first edits are looked for, behind statistics and what the user may not read. */
const MAX_LOOKBACK = 5000;
const MIN_INITIAL_EDITS = 20;
const WAIT_SECONDS = 25;
/** Between polls, so that a large ingestion does not redraw the page for every commit. */
const PAUSE_MS = 1000;

/** The latest changes to versioned aspects, kept current by long-polling. */
export function useFeed(): Feed {
  const [feed, setFeed] = useState<Feed>({});
  useEffect(() => {
    const stop = new AbortController();
    void follow(stop.signal, setFeed);
    return () => stop.abort();
  }, []);
  return feed;
}

async function follow(signal: AbortSignal, show: (feed: Feed) => void): Promise<void> {
  const read: Read = (query) => call('GET /api/v1/changes', query, { signal });
  let changes: readonly LoggedChange[] | undefined;
  let last: Pick<ChangesPage, 'through' | 'head'> | undefined;
  while (!signal.aborted) {
    try {
      if (last) {
        const page: ChangesPage = await read({
          after: Math.max(last.through, last.head - MAX_CHANGES),
          limit: MAX_CHANGES,
          wait: WAIT_SECONDS,
        });
        changes = [...editsIn(page), ...(changes ?? [])].slice(0, MAX_CHANGES);
        last = page;
      } else {
        // With no cursor and no changes asked for, `through` is the oldest place that the log still has.
        const { through: oldest, head } = await read({ limit: 0 });
        changes = await latestEdits(read, Math.max(oldest, head - MAX_LOOKBACK), head);
        last = { through: head, head };
      }
      show({ changes });
    } catch (error) {
      last = undefined;
      if (error instanceof ApiError) show({ changes, error });
    }
    await new Promise((resume) => setTimeout(resume, last ? PAUSE_MS : 5 * PAUSE_MS));
  }
}

/** The log is read forwards only, so this takes ever longer stretches of it, from its end. */
async function latestEdits(read: Read, oldest: number, head: number): Promise<LoggedChange[]> {
  const edits: LoggedChange[] = [];
  for (
    let until = head, limit = MAX_CHANGES;
    until > oldest && edits.length < MIN_INITIAL_EDITS;
    limit = Math.min(2 * limit, 1000)
  ) {
    const after = Math.max(oldest, until - limit);
    edits.push(...editsIn(await read({ after, until, limit })));
    until = after;
  }
  return edits.slice(0, MAX_CHANGES);
}

/** Newest first. Statistics arrive by the thousand and would bury what people did. */
function editsIn({ changes }: ChangesPage): LoggedChange[] {
  return changes.filter(({ kind }) => kind === 'aspect').reverse();
}
