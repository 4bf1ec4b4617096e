import { useEffect } from 'react';
import { call, storeToken } from '../api/http.js';
import { queryClient, recheckSession } from '../api/query-client.js';
import type { Session } from '../api/session.js';
import { tabActor } from '../api/tab-actor.js';
import { announceSignIn, announceSignOut, followOtherTabs } from './other-tabs.js';

/** `ended` keeps the page, with whatever was typed in it. `replaced` is somebody else's sign-in, in another tab. */
export type Standing = 'in' | 'out' | 'ended' | 'replaced';

/** Keeps this tab in step with the server and the other tabs. */
export function useStanding(session: Session | undefined): Standing {
  const standing = standingOf(session);
  const isSignedIn = standing === 'in' && session?.auth === true;
  useEffect(() => followOtherTabs(recheckSession, forgetPage), []);
  useEffect(() => {
    if (standing === 'replaced') location.reload();
  }, [standing]);
  useEffect(() => {
    if (!isSignedIn) return;
    announceSignIn();
    void queryClient.invalidateQueries({ predicate: ({ state }) => state.error !== null });
  }, [isSignedIn]);
  return standing;
}

function standingOf(session: Session | undefined): Standing {
  if (!session?.auth) return 'in';
  if (session.actor === undefined) return tabActor() === undefined ? 'out' : 'ended';
  return session.actor === tabActor() ? 'in' : 'replaced';
}

export async function signInWith(token: string): Promise<void> {
  const refusal = new Error('The server does not accept this token.');
  if (!/^[!-~]+$/.test(token)) throw refusal;
  if (!(await call('GET /api/v1/whoami', {}, { token })).actor) throw refusal;
  storeToken(token);
  recheckSession();
}

/** Throws, and changes nothing, if the server could not end the session in use. A pasted token needs no server. */
export async function signOut({ signOn, session }: Session): Promise<void> {
  if (session) await call('POST /api/v1/sign-out', {});
  else if (signOn) await call('POST /api/v1/sign-out', {}).catch(console.warn);
  storeToken(undefined);
  announceSignOut();
  forgetPage();
}

/** Drops unsaved drafts. Loading the page anew drops everything that was read. */
function forgetPage(): void {
  sessionStorage.clear();
  location.reload();
}
