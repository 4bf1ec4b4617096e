import { useEffect } from 'react';
import { call } from './http.js';
import type { Session } from './session.js';

const RECORDED_KEY = 'cadastre.recorded';

/** Adds the user to the catalog, so that others can name them as an owner. If that fails, the next page load tries again. */
export function useSignInRecord(session: Session | undefined): void {
  const actor = session?.auth ? session.actor : undefined;
  useEffect(() => {
    if (actor === undefined || sessionStorage.getItem(RECORDED_KEY) === actor) return;
    call('POST /api/v1/sign-in', {}).then(() => sessionStorage.setItem(RECORDED_KEY, actor), console.warn);
  }, [actor]);
}
