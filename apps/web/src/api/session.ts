import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Action, Operation } from '#core/access';
import { useAsOf, withQuery } from '../address.js';
import { get, storeToken } from './http.js';
import { queryClient } from './query-client.js';

export interface Session {
  /** Whether the server has access control. */
  readonly auth: boolean;
  /** Absent until the user has signed in. */
  readonly actor?: string;
  readonly operations: readonly Operation[];
  /** On the URN that was asked about. */
  readonly actions?: readonly Action[];
}

export function useSession(urn?: string): UseQueryResult<Session> {
  return useQuery({
    queryKey: ['session', urn],
    queryFn: () => get<Session>(withQuery('/api/v1/whoami', { urn })),
    staleTime: 60_000,
  });
}

export function signedInActor(): string | undefined {
  return queryClient.getQueryData<Session>(['session', undefined])?.actor;
}

/** Why the user cannot edit this entity now, or nothing if they can. */
export function useEditBlocker(urn: string): string | undefined {
  const actions = useSession(urn).data?.actions;
  if (useAsOf()) return 'The past cannot be edited';
  return actions?.includes('WRITE') ? undefined : 'You do not have permission to edit this';
}

export async function signIn(token: string): Promise<void> {
  const refusal = new Error('The server does not accept this token.');
  if (!/^[!-~]+$/.test(token)) throw refusal;
  if (!(await get<Session>('/api/v1/whoami', { token })).actor) throw refusal;
  storeToken(token);
  await queryClient.resetQueries();
}

/** Drops unsaved drafts too. Loading the page anew drops everything that was read with the token. */
export function signOut(): void {
  storeToken(undefined);
  sessionStorage.clear();
  location.reload();
}
