import { useEffect, useState } from 'react';
import { withQuery } from '../address.js';
import { ApiError, get } from './http.js';
import type { ChangesPage, LoggedChange } from './log.js';

export interface Feed {
  /** Newest first. Absent until the first have come. */
  readonly changes?: readonly LoggedChange[];
  /** Set while the server does not answer. */
  readonly error?: Error;
}

const KEPT = 100;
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
  const read = (params: Record<string, number>): Promise<ChangesPage> =>
    get(withQuery('/api/v1/changes', params), { signal });
  let changes: readonly LoggedChange[] | undefined;
  let last: ChangesPage | undefined;
  while (!signal.aborted) {
    try {
      // With no cursor and no changes asked for, `through` is the oldest place that the log still has.
      const { through, head } = last ?? (await read({ limit: 0 }));
      const after = Math.max(through, head - KEPT);
      const page = await read({ after, limit: KEPT, wait: last ? WAIT_SECONDS : 0 });
      // Statistics arrive by the thousand and would bury what people did.
      const edits = page.changes.filter(({ kind }) => kind === 'aspect');
      changes = [...edits.reverse(), ...(last ? (changes ?? []) : [])].slice(0, KEPT);
      last = page;
      show({ changes });
    } catch (error) {
      last = undefined;
      if (error instanceof ApiError) show({ changes, error });
    }
    await new Promise((resume) => setTimeout(resume, last ? PAUSE_MS : 5 * PAUSE_MS));
  }
}
