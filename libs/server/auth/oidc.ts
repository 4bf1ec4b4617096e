import { decodeJwt, errors } from 'jose';
import { LRUCache } from 'lru-cache';
import { Failure, messageOf, quote } from '#base/errors';
import type { JsonObject } from '#base/json';
import type { Logger } from '#base/logger';
import type { LastingIdentity } from '#core/access';
import { groupsIn, nameIn, quoted, whyNoRole, withoutUnverifiedEmail } from './claims.js';
import { IssuerKeys } from './issuer-keys.js';
import type { OidcSettings } from './oidc-settings.js';

const CLOCK_TOLERANCE_S = 5;
const REPORT_INTERVAL_MS = 10 * 60_000;

/** Somebody whom an issuer has vouched for. */
export type Person = Required<Pick<LastingIdentity, 'name' | 'oidc'>>;

/** One OpenID Connect issuer: which of its tokens are good, whom they name, and what roles that gives. */
export class OidcIssuer {
  private readonly keys: IssuerKeys;
  private readonly reported = new LRUCache<string, true>({ max: 1000, ttl: REPORT_INTERVAL_MS });

  constructor(readonly settings: OidcSettings) {
    this.keys = new IssuerKeys(settings);
  }

  /** Checks a bearer token. */
  async verify(jwt: string, logger: Pick<Logger, 'warn'>): Promise<{ person: Person; expiresAt: number }> {
    const claims = await this.claimsOf(jwt).catch(explain);
    const { nameClaim, rolesClaim } = this.settings;
    // A lone claim is the operator's whole choice. Among several, `email` must not be a way around the others.
    const trusted = nameClaim.length + rolesClaim.length > 2 ? withoutUnverifiedEmail(claims) : claims;
    return { person: this.personIn(trusted, logger), expiresAt: (Number(claims.exp) + CLOCK_TOLERANCE_S) * 1000 };
  }

  /** Takes claims that have been verified. Logs, now and then, that they give no role. */
  personIn(claims: JsonObject, logger: Pick<Logger, 'warn'>): Person {
    const { settings } = this;
    const name = nameIn(claims, settings);
    const oidc = { issuer: settings.issuer, groups: groupsIn(claims, settings), seenAt: Date.now() };
    if (!this.rolesOf(oidc)?.length && !this.reported.has(name)) {
      this.reported.set(name, true);
      logger.warn('a token of the issuer maps to no role', { user: name, why: whyNoRole(claims, settings) });
    }
    return { name, oidc };
  }

  /** Nothing if the groups are another issuer's. */
  rolesOf({ issuer, groups }: Person['oidc']): string[] | undefined {
    const { roles, defaultRoles } = this.settings;
    if (issuer !== this.settings.issuer) return undefined;
    return [
      ...defaultRoles,
      ...Object.entries(roles).flatMap(([value, names]) => (groups.includes(value) ? names : [])),
    ];
  }

  /** A token for somebody else tends to have another key too, and its issuer or audience says more about the mistake. */
  private async claimsOf(jwt: string): Promise<JsonObject> {
    const claims = decodeJwt<JsonObject>(jwt);
    const fault = this.issuerFault(claims) ?? this.audienceFault(claims);
    if (fault) throw new Error(fault);
    await this.keys.verify(jwt, { requiredClaims: ['exp'], clockTolerance: CLOCK_TOLERANCE_S });
    return claims;
  }

  private issuerFault({ iss }: JsonObject): string | undefined {
    const accepted = [this.settings.issuer, ...this.settings.issuerAliases];
    if (accepted.some((each) => each === iss)) return undefined;
    return `${iss === undefined ? 'it names no issuer' : `its issuer is ${quoted([iss])}`}, and oidc.issuer is ${quote(this.settings.issuer)}`;
  }

  private audienceFault({ aud, client_id: clientId, azp }: JsonObject): string | undefined {
    const { audience, clientsWithoutAudience } = this.settings;
    const given = [aud ?? []].flat();
    if (given.length > 0) {
      if (audience.some((each) => given.includes(each))) return undefined;
      return `its audience is ${quoted(given)}, and oidc.audience is ${quoted(audience) || 'not set'}`;
    }
    const client = clientId ?? azp;
    if (client === undefined) return 'it names neither an audience nor a client';
    if (clientsWithoutAudience.some((each) => each === client)) return undefined;
    return `it has no audience, and its client ${quoted([client])} is not in oidc.clientsWithoutAudience`;
  }
}

function explain(error: unknown): never {
  if (error instanceof Failure) throw error;
  throw new Failure('unauthenticated', `the token is refused: ${timeFault(error) ?? messageOf(error)}`);
}

/** With both times, which show a clock that is wrong. */
function timeFault(error: unknown): string | undefined {
  const isAboutClaim = error instanceof errors.JWTExpired || error instanceof errors.JWTClaimValidationFailed;
  if (!isAboutClaim || error.reason !== 'check_failed') return undefined;
  const time = new Date(Number(error.payload[error.claim]) * 1000).toJSON();
  return `it ${error.claim === 'exp' ? 'expired at' : 'is not valid before'} ${time}, and it is now ${new Date().toJSON()}`;
}
