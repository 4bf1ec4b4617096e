import { Failure, quote } from '#base/errors';
import type { IssuedCredential } from '#core/api';
import { OIDC_MEMORY_DAYS, OIDC_MEMORY_MS } from './oidc-settings.js';
import type { Policy } from './policy.js';
import { newToken } from './token.js';

type Kind = IssuedCredential['kind'];

/**
 * Finds a session or a personal token. The database has them, so each app brings its own way there. It gives nothing, or
 * throws an `unauthenticated` failure, for one that is not there.
 */
export type Lookup = (secret: string) => Promise<IssuedCredential | undefined>;

const ISSUED = /^cadastre_(session|personal)_[\w-]{43}$/;
const SESSION_ENDED = 'the session has ended: sign in again';

export function newSecret(kind: Kind): string {
  return newToken(`${kind}_`);
}

/** Nothing for a secret that no sign-on has issued. */
export function kindOf(secret: string): Kind | undefined {
  return ISSUED.exec(secret)?.[1] as Kind | undefined;
}

export function unknownSecret(secret: string): Failure {
  const message =
    kindOf(secret) === 'session' ? SESSION_ENDED : 'the personal token is not known here; it may have been revoked';
  return new Failure('unauthenticated', message);
}

/** Why it does not work now, if it does not. */
export function lapseOf({ kind, expiresAt, person }: IssuedCredential, { issuer }: Policy): string | undefined {
  if (expiresAt <= Date.now())
    return kind === 'session' ? SESSION_ENDED : `the personal token expired at ${new Date(expiresAt).toJSON()}`;
  if (!issuer?.settings.signOn || issuer.settings.issuer !== person.oidc.issuer)
    return 'this server no longer has the sign-on that the credential came from';
  if (Date.now() - person.oidc.seenAt > OIDC_MEMORY_MS)
    return `${quote(person.name)} has not signed in for ${OIDC_MEMORY_DAYS} days; the token works again when they do`;
  return undefined;
}
