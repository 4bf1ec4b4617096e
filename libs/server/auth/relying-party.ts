import type { Configuration } from 'openid-client';
import { Failure, messageOf, quote } from '#base/errors';
import type { JsonObject } from '#base/json';
import type { SignOnAttempt } from '#core/catalog';
import { discoveryUrlOf, ISSUER_TIMEOUT_MS } from './issuer-keys.js';
import { isTrustedUrl, type SignOnSettings } from './oidc-settings.js';

/** Most servers never need it, and would start more slowly for it. */
const library = (): Promise<typeof import('openid-client')> => import('openid-client');

export interface ClientSettings extends SignOnSettings {
  readonly issuer: string;
  readonly secret?: string;
  readonly redirectUri: string;
}

/** Cadastre as the client of an OpenID Connect provider: the code flow, with PKCE. It keeps none of the provider's tokens. */
export class RelyingParty {
  private discovered?: Promise<Configuration>;

  constructor(private readonly settings: ClientSettings) {}

  /** Where to send the browser. `prompt` makes the provider ask who is there, though it may remember somebody. */
  async begin(prompt: boolean): Promise<{ url: URL; attempt: SignOnAttempt }> {
    const [client, configuration] = await Promise.all([library(), this.configuration()]);
    const attempt = {
      state: client.randomState(),
      nonce: client.randomNonce(),
      verifier: client.randomPKCECodeVerifier(),
    };
    const url = client.buildAuthorizationUrl(configuration, {
      redirect_uri: this.settings.redirectUri,
      scope: [...new Set(['openid', ...this.settings.scopes.flatMap((scopes) => scopes.split(' '))])].join(' '),
      state: attempt.state,
      nonce: attempt.nonce,
      code_challenge: await client.calculatePKCECodeChallenge(attempt.verifier),
      code_challenge_method: 'S256',
      ...(prompt && { prompt: 'login' }),
    });
    return { url, attempt };
  }

  /** Exchanges the code in the provider's answer for the person's claims. */
  async finish(answer: URLSearchParams, { state, nonce, verifier }: SignOnAttempt): Promise<JsonObject> {
    const [client, configuration] = await Promise.all([library(), this.configuration()]);
    try {
      const url = new URL(`?${answer.toString()}`, this.settings.redirectUri);
      const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
      const tokens = await client.authorizationCodeGrant(configuration, url, checks);
      const claims = tokens.claims();
      // Some providers keep names and groups out of the ID token.
      const asks = claims && this.settings.userInfo && configuration.serverMetadata().userinfo_endpoint;
      const more = asks ? await client.fetchUserInfo(configuration, tokens.access_token, claims.sub) : {};
      return { ...more, ...claims };
    } catch (error) {
      if (error instanceof client.AuthorizationResponseError || error instanceof client.ResponseBodyError)
        throw refusal(error);
      if (error instanceof client.WWWAuthenticateChallengeError) throw refusal(error.cause[0]?.parameters ?? {});
      if (error instanceof client.ClientError && error.code !== 'OAUTH_TIMEOUT')
        throw new Failure('unauthenticated', `the provider's answer is refused: ${causeOf(error)}`);
      throw new Failure('unavailable', `the provider does not answer: ${causeOf(error)}`);
    }
  }

  private configuration(): Promise<Configuration> {
    return (this.discovered ??= this.discover().catch((error: unknown) => {
      this.discovered = undefined;
      throw new Failure('unavailable', `cannot use ${discoveryUrlOf(this.settings.issuer).href}: ${causeOf(error)}`);
    }));
  }

  private async discover(): Promise<Configuration> {
    const client = await library();
    const { issuer, clientId, secret, clientAuth } = this.settings;
    const withSecret = clientAuth === 'basic' ? client.ClientSecretBasic : client.ClientSecretPost;
    const configuration = await client.discovery(
      discoveryUrlOf(issuer),
      clientId,
      undefined,
      secret ? withSecret(secret) : client.None(),
      { timeout: ISSUER_TIMEOUT_MS / 1000, execute: issuer.startsWith('http:') ? [client.allowInsecureRequests] : [] },
    );
    const found = configuration.serverMetadata();
    if (found.issuer !== issuer)
      throw new Error(`its issuer is ${quote(found.issuer)}, and oidc.issuer is ${quote(issuer)}`);
    const endpoints = [found.authorization_endpoint, found.token_endpoint, found.userinfo_endpoint ?? issuer];
    if (!endpoints.every((url = '') => isTrustedUrl(url)))
      throw new Error('it lacks an https:// endpoint of the code flow');
    return configuration;
  }
}

function refusal({
  error = 'no reason',
  error_description: more,
}: {
  error?: string;
  error_description?: string;
}): Failure {
  return new Failure('unauthenticated', `the provider refused: ${quote(more ? `${error}: ${more}` : error, 400)}`);
}

/** Messages only: the library's errors also carry the replies, tokens included. */
function causeOf(error: unknown): string {
  const cause = error instanceof Error && error.cause instanceof Error ? `: ${error.cause.message}` : '';
  return messageOf(error) + cause;
}
