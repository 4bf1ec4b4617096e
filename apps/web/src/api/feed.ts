import { useEffect, useState } from 'react';
import type { LoggedChange } from '#core/api';
import { ApiError, call } from './http.js';

export interface Feed {
  /** Newest first. Absent until the first have come. */
  readonly changes?: readonly LoggedChange[];
  /** Set while the server does not answer. */
  readonly error?: Error;
}

const MAX_CHANGES = 100;
const WAIT_SECONDS = 25;
/** Between polls, so that a large ingestion does not redraw the page for every commit. */
const PAUSE_MS = 1000;

/** The latest changes to versioned aspects, kept current by long-polling. */
export function useFeed(): Feed & { readonly retry: () => void } {
  const [feed, setFeed] = useState<Feed>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const stop = new AbortController();
    void follow(stop.signal, setFeed);
    return () => stop.abort();
  }, [attempt]);
  return { ...feed, retry: () => setAttempt(attempt + 1) };
}

async function follow(signal: AbortSignal, show: (feed: Feed) => void): Promise<void> {
  let changes: readonly LoggedChange[] | undefined;
  let after: number | undefined;
  while (!signal.aborted) {
    try {
      // Statistics arrive by the thousand and would bury what people did.
      const query = { after, points: false, tail: true, limit: MAX_CHANGES };
      const page = await call(
        'GET /api/v1/changes',
        { ...query, wait: after === undefined ? 0 : WAIT_SECONDS },
        { signal },
      );
      const edits = page.changes.filter(({ kind }) => kind === 'aspect').reverse();
      const earlier = after === undefined ? [] : (changes ?? []);
      changes = [...edits, ...earlier].slice(0, MAX_CHANGES);
      after = page.through;
      show({ changes });
    } catch (error) {
      after = undefined;
      if (error instanceof ApiError) show({ changes, error });
    }
    await new Promise((resume) => setTimeout(resume, after === undefined ? 5 * PAUSE_MS : PAUSE_MS));
  }
}
