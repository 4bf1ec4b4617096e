import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Reply } from '#core/api';
import { useAsOf } from '../address.js';
import { call, sessionEnded } from './http.js';
import { queryClient } from './query-client.js';
import { claimTab, tabActor } from './tab-actor.js';

export type Session = Reply<'GET /api/v1/whoami'>;

export function useSession(urn?: string): UseQueryResult<Session> {
  return useQuery({
    queryKey: ['session', urn],
    queryFn: () => whoami(urn),
    staleTime: urn === undefined ? 60_000 : 10_000,
    refetchOnWindowFocus: urn === undefined ? 'always' : true,
  });
}

async function whoami(urn: string | undefined): Promise<Session> {
  const session = await call('GET /api/v1/whoami', { urn });
  if (!session.auth) return session;
  if (session.actor) claimTab(session.actor);
  // A failure leaves the last answer in place, and so an editor that is open.
  if (urn !== undefined && session.actor !== tabActor()) throw sessionEnded();
  return session;
}

export function signedInActor(): string | undefined {
  return tabActor() ?? queryClient.getQueryData<Session>(['session', undefined])?.actor;
}

/** Why the user cannot edit this entity now, or nothing if they can. */
export function useEditBlocker(urn: string): string | undefined {
  const { data, error } = useSession(urn);
  if (useAsOf()) return 'The past cannot be edited';
  if (!data) return error ? 'Your permissions could not be loaded' : 'Checking your permissions';
  return data.actions?.includes('WRITE') ? undefined : 'You do not have permission to edit this';
}
