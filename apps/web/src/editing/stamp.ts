import { signedInActor } from '../api/session.js';

/** Who edits, and when: the value of an `AuditStamp`. */
export type Stamp = { readonly time: number; readonly actor: string };

export function stampNow(): Stamp {
  return { time: Date.now(), actor: signedInActor() ?? 'urn:li:corpuser:anonymous' };
}
