import type { Query } from '@tanstack/react-query';
import { useEffect, useSyncExternalStore } from 'react';
import { queryClient } from './query-client.js';

/** One entry for each part of the page that shows an error. */
const shown = new Set<{ error: Error }>();
const listeners = new Set<() => void>();

/** Declares that the caller shows this error with a retry, so the page need not. */
export function useShownFailure(error: Error): void {
  useEffect(() => {
    const entry = { error };
    shown.add(entry);
    announce();
    return () => {
      shown.delete(entry);
      announce();
    };
  }, [error]);
}

/** The error of a query that the page depends on and that no part of it shows, if there is one. */
export function useUnshownFailure(): Error | undefined {
  return useSyncExternalStore(subscribe, () => queryClient.getQueryCache().find(UNSHOWN)?.state.error ?? undefined);
}

/** Queries tend to fail together, so one retry serves them all. */
export function retryFailures(): Promise<void> {
  return queryClient.refetchQueries({ type: 'active', predicate: ({ state }) => state.error !== null });
}

const UNSHOWN = {
  queryKey: [],
  exact: false,
  predicate: (query: Query): boolean =>
    query.state.error !== null && query.isActive() && ![...shown].some(({ error }) => error === query.state.error),
};

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** A page has hundreds of queries, and the one that failed needs a moment to draw its own error. */
const SETTLE_MS = 100;
let timer: ReturnType<typeof setTimeout> | undefined;

function announce(): void {
  timer ??= setTimeout(() => {
    timer = undefined;
    for (const listener of listeners) listener();
  }, SETTLE_MS);
}

queryClient.getQueryCache().subscribe(announce);
