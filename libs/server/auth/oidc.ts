import { createRemoteJWKSet, errors, jwtVerify, type JWTPayload, type JWTVerifyGetKey } from 'jose';
import { Failure, messageOf } from '#base/errors';
import { getOwn, memberOf, type Json, type JsonObject } from '#base/json';
import { isTrustedUrl, type OidcSettings } from './auth-file.js';

const TIMEOUT_MS = 5000;
const CLOCK_TOLERANCE_S = 5;
const USABLE_NAME = /^[^\p{C}]{1,200}$/u;

/** The faults that lie with the issuer or the way to it. Any other is the token's. */
const ISSUER_FAULTS = new Set(['ERR_JOSE_GENERIC', 'ERR_JWKS_TIMEOUT', 'ERR_JWKS_INVALID']);

export interface Identity {
  readonly name: string;
  readonly claims: JWTPayload;
}

/** Verifies the JWTs of one OpenID Connect issuer. Its keys are fetched on first use, and again when they rotate. */
export class OidcIssuer {
  private keys?: Promise<JWTVerifyGetKey>;

  constructor(private readonly settings: OidcSettings) {}

  async verify(jwt: string): Promise<Identity> {
    const { issuer, audience, nameClaim } = this.settings;
    const checks = { issuer, audience, requiredClaims: ['exp'], clockTolerance: CLOCK_TOLERANCE_S };
    const { payload } = await jwtVerify(jwt, this.keyFor.bind(this), checks).catch(explain);
    const name = claimAt(payload as JsonObject, nameClaim);
    if (typeof name !== 'string' || !USABLE_NAME.test(name))
      throw new Failure('unauthenticated', `the token has no usable "${nameClaim}" claim`);
    return { name, claims: payload };
  }

  /** None once the token has expired, or if this is no longer its issuer. */
  rolesOf({ claims }: Identity): string[] {
    if ((claims.exp ?? 0) + CLOCK_TOLERANCE_S < Date.now() / 1000) return [];
    return this.rolesOfGroups(claims.iss, this.groupsIn(claims)) ?? [];
  }

  /** The values of the roles claim. */
  groupsIn(claims: JWTPayload): string[] {
    const { rolesClaim } = this.settings;
    const claim = claimAt(claims as JsonObject, rolesClaim);
    const values = typeof claim === 'string' ? (rolesClaim === 'scope' ? claim.split(' ') : [claim]) : claim;
    return Array.isArray(values) ? values.filter((value) => typeof value === 'string') : [];
  }

  /** Nothing if the groups are another issuer's. */
  rolesOfGroups(issuer: string | undefined, groups: readonly string[]): string[] | undefined {
    if (issuer !== this.settings.issuer) return undefined;
    return Object.entries(this.settings.roles).flatMap(([value, names]) => (groups.includes(value) ? names : []));
  }

  private async keyFor(...token: Parameters<JWTVerifyGetKey>): Promise<Awaited<ReturnType<JWTVerifyGetKey>>> {
    try {
      this.keys ??= this.locateKeys().catch((error: unknown) => {
        this.keys = undefined;
        throw error;
      });
      return await (
        await this.keys
      )(...token);
    } catch (error) {
      if (error instanceof errors.JOSEError && !ISSUER_FAULTS.has(error.code)) throw error;
      throw new Failure('unavailable', `cannot get the keys of the OpenID Connect issuer: ${messageOf(error)}`);
    }
  }

  private async locateKeys(): Promise<JWTVerifyGetKey> {
    const jwksUri = this.settings.jwksUri ?? (await discoverJwksUri(this.settings.issuer));
    return createRemoteJWKSet(new URL(jwksUri), { timeoutDuration: TIMEOUT_MS });
  }
}

async function discoverJwksUri(issuer: string): Promise<string> {
  const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  const reply = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!reply.ok) throw new Error(`its discovery document answered ${reply.status}`);
  const { jwks_uri: jwksUri } = (await reply.json()) as { jwks_uri?: unknown };
  if (typeof jwksUri !== 'string' || !isTrustedUrl(jwksUri)) throw new Error('it names no https:// jwks_uri');
  return jwksUri;
}

function explain(error: unknown): never {
  throw error instanceof Failure ? error : new Failure('unauthenticated', `the token is refused: ${messageOf(error)}`);
}

/** A claim by its name, which may be a URL, or else by a dotted path such as `realm_access.roles`. */
function claimAt(claims: JsonObject, path: string): Json | undefined {
  return getOwn(claims, path) ?? path.split('.').reduce(memberOf, claims);
}
