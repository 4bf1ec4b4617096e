import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Reply } from '#core/api';
import { useAsOf } from '../address.js';
import { call, storeToken } from './http.js';
import { queryClient } from './query-client.js';

export type Session = Reply<'GET /api/v1/whoami'>;

export function useSession(urn?: string): UseQueryResult<Session> {
  return useQuery({
    queryKey: ['session', urn],
    queryFn: () => call('GET /api/v1/whoami', { urn }),
    staleTime: urn === undefined ? 60_000 : 10_000,
  });
}

export function signedInActor(): string | undefined {
  return queryClient.getQueryData<Session>(['session', undefined])?.actor;
}

/** Why the user cannot edit this entity now, or nothing if they can. */
export function useEditBlocker(urn: string): string | undefined {
  const { data, error } = useSession(urn);
  if (useAsOf()) return 'The past cannot be edited';
  if (!data) return error ? 'Your permissions could not be loaded' : 'Checking your permissions';
  return data.actions?.includes('WRITE') ? undefined : 'You do not have permission to edit this';
}

export async function signIn(token: string): Promise<void> {
  const refusal = new Error('The server does not accept this token.');
  if (!/^[!-~]+$/.test(token)) throw refusal;
  if (!(await call('GET /api/v1/whoami', {}, { token })).actor) throw refusal;
  storeToken(token);
  await queryClient.resetQueries();
}

/** Drops unsaved drafts too. Loading the page anew drops everything that was read with the token. */
export function signOut(): void {
  storeToken(undefined);
  sessionStorage.clear();
  location.reload();
}
