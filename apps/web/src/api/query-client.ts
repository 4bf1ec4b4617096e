import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { ApiError } from './http.js';

const isTransient = (error: Error): boolean => error instanceof ApiError && [0, 429, 503].includes(error.status);

/** Asks again who is signed in. */
export function recheckSession(): void {
  void queryClient.invalidateQueries({ queryKey: ['session', undefined], exact: true });
}

function noticeSignOut(error: Error): void {
  if (error instanceof ApiError && error.status === 401) recheckSession();
}

// The browser's idea of being offline says nothing about a server on this machine or network.
const networkMode = 'always';

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode, staleTime: 10_000, retry: (failures, error) => failures < 2 && isTransient(error) },
    mutations: { networkMode },
  },
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({ onError: noticeSignOut }),
});

/** Reads see earlier writes, so after a write it is enough to ask again for whatever is on the page. */
export function refreshAll(): Promise<void> {
  // Who the user is stays. What they may do with an entity can follow from its owners, tags and domain.
  const stays = ([kind, urn]: readonly unknown[]): boolean => kind === 'model' || (kind === 'session' && !urn);
  return queryClient.invalidateQueries({ predicate: ({ queryKey }) => !stays(queryKey) });
}
