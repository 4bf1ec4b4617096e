import { afterAll, afterEach, beforeAll, expect, it, jest } from '@jest/globals';
import { oauthTokens } from '../../dist/libs/server/kafka-client/oauth-tokens.js';
import { CLIENT_SECRET, startIssuer } from '../support/oidc-issuer.js';

let issuer;
beforeAll(async () => void (issuer = await startIssuer()));
afterEach(() => jest.restoreAllMocks());
afterAll(() => issuer.stop());

const tokens = (more = {}) =>
  oauthTokens({ tokenUrl: `${issuer.url}/token`, id: 'etl', secret: CLIENT_SECRET, ...more });

it('shares one token among connections, and asks for another before it expires', async () => {
  const next = tokens({ scope: 'kafka' });
  const [first, second] = await Promise.all([next(), next()]);
  expect([second, await next()]).toEqual([first, first]);
  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 300_000);
  expect(await next()).not.toBe(first);
});

it('says why it has no token', async () => {
  await expect(tokens({ secret: 'wrong' })()).rejects.toThrow(
    /^--kafka-oauth-token-url gave no token: it answered 401 invalid_client$/,
  );
  await expect(tokens({ tokenUrl: `${issuer.url}/keys` })()).rejects.toThrow('200 without an access_token');
});
