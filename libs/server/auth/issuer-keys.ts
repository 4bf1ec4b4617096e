import { setTimeout as sleep } from 'node:timers/promises';
import { createRemoteJWKSet, errors, jwtVerify, type JWTVerifyOptions } from 'jose';
import { Failure, messageOf } from '#base/errors';
import { isTrustedUrl, type OidcSettings } from './oidc-settings.js';

export const ISSUER_TIMEOUT_MS = 5000;
/** Anybody can send a token with an unknown key, so this is the most that they can make a server ask of the issuer. */
const REFETCH_INTERVAL_MS = 1000;

/** The faults that lie with the issuer or the way to it. Any other is the token's. */
const ISSUER_FAULTS = new Set(['ERR_JOSE_GENERIC', 'ERR_JWKS_TIMEOUT', 'ERR_JWKS_INVALID']);

type KeySet = ReturnType<typeof createRemoteJWKSet>;

/** An issuer's signing keys. They are fetched on first use, and again for a token that none of them has signed. */
export class IssuerKeys {
  private keys?: Promise<KeySet>;
  private nextFetch?: Promise<void>;
  private refetchedAt = -Infinity;

  constructor(private readonly settings: Pick<OidcSettings, 'issuer' | 'jwksUri'>) {}

  /** Throws an `unavailable` failure if the keys cannot be had, and jose's error if the token is at fault. */
  async verify(jwt: string, checks: JWTVerifyOptions): Promise<void> {
    try {
      await this.verifyWithKnown(jwt, checks);
    } catch (error) {
      // An issuer that does not name its keys shows a new one only by a signature that does not fit.
      if (!(error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWSSignatureVerificationFailed))
        throw error;
      await (this.nextFetch ??= this.refetch());
      await this.verifyWithKnown(jwt, checks);
    }
  }

  private async verifyWithKnown(jwt: string, checks: JWTVerifyOptions): Promise<void> {
    try {
      await jwtVerify(jwt, (...token) => this.use((keys) => keys(...token)), checks);
    } catch (error) {
      if (!(error instanceof errors.JWKSMultipleMatchingKeys)) throw error;
      for await (const key of error) {
        try {
          return void (await jwtVerify(jwt, key, checks));
        } catch (refusal) {
          if (!(refusal instanceof errors.JWSSignatureVerificationFailed)) throw refusal;
        }
      }
      throw new errors.JWSSignatureVerificationFailed();
    }
  }

  /** Those who come during the pause wait for the same fetch, so that a new key is never refused for coming too soon. */
  private async refetch(): Promise<void> {
    await sleep(Math.max(0, this.refetchedAt + REFETCH_INTERVAL_MS - performance.now()));
    this.nextFetch = undefined;
    this.refetchedAt = performance.now();
    await this.use((keys) => keys.reload());
  }

  private async use<T>(work: (keys: KeySet) => Promise<T>): Promise<T> {
    try {
      this.keys ??= this.locate().catch((error: unknown) => {
        this.keys = undefined;
        throw error;
      });
      return await work(await this.keys);
    } catch (error) {
      if (error instanceof errors.JOSEError && !ISSUER_FAULTS.has(error.code)) throw error;
      throw new Failure('unavailable', `cannot get the keys of the OpenID Connect issuer: ${messageOf(error)}`);
    }
  }

  private async locate(): Promise<KeySet> {
    const jwksUri = this.settings.jwksUri ?? (await discoverJwksUri(this.settings.issuer));
    return createRemoteJWKSet(new URL(jwksUri), { timeoutDuration: ISSUER_TIMEOUT_MS, cooldownDuration: Infinity });
  }
}

export function discoveryUrlOf(issuer: string): URL {
  return new URL(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
}

async function discoverJwksUri(issuer: string): Promise<string> {
  const reply = await fetch(discoveryUrlOf(issuer), { signal: AbortSignal.timeout(ISSUER_TIMEOUT_MS) });
  if (!reply.ok) throw new Error(`its discovery document answered ${reply.status}`);
  const { jwks_uri: jwksUri } = (await reply.json()) as { jwks_uri?: unknown };
  if (typeof jwksUri !== 'string' || !isTrustedUrl(jwksUri)) throw new Error('it names no https:// jwks_uri');
  return jwksUri;
}
