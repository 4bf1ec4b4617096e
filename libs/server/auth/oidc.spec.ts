import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT, type JWTPayload } from 'jose';
import { FileAuthenticator, newSecret, RelyingParty } from './index.js';

const TAG = 'urn:li:tag:pii';
const folder = mkdtempSync(join(tmpdir(), 'cadastre-oidc-'));
const keys = await generateKeyPair('ES256');
const jwks = { keys: [{ ...(await exportJWK(keys.publicKey)), kid: 'k1' }] };
let issuer: string;
let issuerIsUp = true;
let keyFetches = 0;
let warnings: object[];

const server = createServer(({ url }, reply) => {
  if (url === '/keys') keyFetches++;
  reply.writeHead(issuerIsUp ? 200 : 502, { 'content-type': 'application/json' });
  reply.end(JSON.stringify(url === '/keys' ? jwks : { issuer, jwks_uri: `${issuer}/keys` }));
});

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});

afterAll(() => {
  server.close().closeAllConnections();
  rmSync(folder, { recursive: true });
});

function authenticator(settings = {}): FileAuthenticator {
  const path = join(folder, 'auth.json');
  const roles = { reader: [{ actions: ['READ'], type: '*', name: '*' }] };
  const oidc = { issuer, audience: 'cadastre', rolesClaim: 'realm.groups', roles: { analysts: ['reader'] } };
  writeFileSync(path, JSON.stringify({ roles, oidc: { ...oidc, ...settings } }));
  warnings = [];
  return new FileAuthenticator(path, { ...console, warn: (_message, facts) => warnings.push(facts) });
}

const claims = (changes: JWTPayload = {}): JWTPayload => ({
  iss: issuer,
  aud: 'cadastre',
  sub: 'ana',
  exp: Date.now() / 1000 + 600,
  realm: { groups: ['analysts'] },
  ...changes,
});

async function bearer(changes?: JWTPayload, key = keys.privateKey, named: object = { kid: 'k1' }): Promise<string> {
  return `Bearer ${await new SignJWT(claims(changes)).setProtectedHeader({ alg: 'ES256', ...named }).sign(key)}`;
}

it('maps a claim to roles, and the subject to the actor', async () => {
  const principal = await authenticator().authenticate(await bearer());
  expect(principal.actor).toBe('urn:li:corpuser:ana');
  expect([principal.can('READ', TAG), principal.can('WRITE', TAG)]).toEqual([true, false]);
});

it('acts for a person by the groups of their last sign-in, for 30 days and while that is the issuer', async () => {
  const auth = authenticator();
  const { identity } = await auth.authenticate(await bearer());
  const later = (oidc) => auth.onBehalfOf({ ...identity, oidc: { ...identity.oidc, ...oidc } });
  expect([later({}).can('READ', TAG), later({ groups: ['others'] }).can('READ', TAG)]).toEqual([true, false]);
  expect(() => later({ seenAt: Date.now() - 31 * 86_400_000 })).toThrow(/has not signed in for 30 days/);
  expect(() => later({ issuer: 'another' })).toThrow(/can no longer sign in/);
  expect(() => auth.onBehalfOf(undefined)).toThrow(/before the server had --auth/);
});

it('gives nothing for a group that merely has the name of a role', async () => {
  const principal = await authenticator().authenticate(await bearer({ realm: { groups: ['reader'] } }));
  expect(principal.can('READ', TAG)).toBe(false);
});

it.each<[string, () => Promise<string> | string]>([
  ['another audience', () => bearer({ aud: 'other' })],
  ['another issuer', () => bearer({ iss: `${issuer}/other` })],
  ['an expiry in the past', () => bearer({ exp: 1 })],
  ['no expiry', () => bearer({ exp: undefined })],
  ['no subject', () => bearer({ sub: undefined })],
  ['another key', async () => bearer({}, (await generateKeyPair('ES256')).privateKey)],
  ['no signature', () => `Bearer ${new UnsecuredJWT(claims()).encode()}`],
])('refuses a token with %s', async (_fault, header) => {
  await expect(authenticator().authenticate(await header())).rejects.toMatchObject({ code: 'unauthenticated' });
});

it('is unavailable while the issuer is down, and recovers', async () => {
  const [subject, header] = [authenticator(), await bearer()];
  issuerIsUp = false;
  await expect(subject.authenticate(header)).rejects.toMatchObject({ code: 'unavailable' });
  issuerIsUp = true;
  await expect(subject.authenticate(header)).resolves.toMatchObject({ actor: 'urn:li:corpuser:ana' });
});

describe("providers' tokens", () => {
  const URL_CLAIM = 'https://example.com/claims';
  const without = { realm: undefined };

  it.each([
    ["Entra's scp", { rolesClaim: 'scp' }, { scp: 'User.Read analysts' }],
    ["Entra's app roles, or else its scp", { rolesClaim: ['roles', 'scp'] }, { roles: ['other'], scp: 'analysts' }],
    [
      "Entra's first version",
      { issuerAliases: 'https://sts.example/t/' },
      { iss: 'https://sts.example/t/', realm: { groups: ['analysts'] } },
    ],
    ["Okta's scp", { rolesClaim: 'scp' }, { scp: ['openid', 'analysts'] }],
    [
      "Auth0's scope",
      { rolesClaim: 'scope' },
      { scope: 'openid  analysts', aud: ['cadastre', 'https://id.example/userinfo'] },
    ],
    ["Auth0's named claim", { rolesClaim: URL_CLAIM }, { [URL_CLAIM]: ['analysts'] }],
    ["a path into Auth0's named claim", { rolesClaim: `${URL_CLAIM}.roles` }, { [URL_CLAIM]: { roles: ['analysts'] } }],
    [
      "Keycloak's roles of a client with dots",
      { rolesClaim: 'resource_access.app.example.roles' },
      { resource_access: { app: {}, 'app.example': { roles: ['analysts'] } } },
    ],
    [
      "Keycloak's token without an audience",
      { rolesClaim: 'g', clientsWithoutAudience: 'cli' },
      { aud: undefined, azp: 'cli', g: 'analysts' },
    ],
    [
      "Cognito's access token",
      { rolesClaim: 'cognito:groups', audience: undefined, clientsWithoutAudience: ['a', 'b'] },
      { aud: undefined, client_id: 'b', 'cognito:groups': ['analysts'] },
    ],
    [
      "Cognito's attribute of several values",
      { rolesClaim: 'custom:groups', roles: { 'R&D team': ['reader'] } },
      { 'custom:groups': '[all, R%26D+team]' },
    ],
    [
      "Google's hosted domain",
      { rolesClaim: 'hd', issuerAliases: ['accounts.example'], roles: { 'example.com': ['reader'] } },
      { iss: 'accounts.example', hd: 'example.com' },
    ],
    ['the second of two audiences', { rolesClaim: 'g', audience: ['api://x', 'cadastre'] }, { g: ['analysts'] }],
    ['roles as the keys of an object', { rolesClaim: 'g' }, { g: { analysts: { org: 'x' } } }],
    ['groups with commas between', { rolesClaim: 'g', rolesSeparator: ',' }, { g: 'all, analysts' }],
    ['groups as numbers', { rolesClaim: 'g', roles: { 42: ['reader'] } }, { g: [42, null] }],
    ['no groups, with default roles', { defaultRoles: ['reader'] }, {}],
  ])('give a role by %s', async (_shape, settings, changes) => {
    const principal = await authenticator(settings).authenticate(await bearer({ ...without, ...changes }));
    expect([principal.can('READ', TAG), warnings]).toEqual([true, []]);
  });

  it.each([
    [
      'a group whose name has the word in it',
      { rolesClaim: 'g' },
      { g: 'former analysts' },
      'gives none to "former analysts"',
    ],
    ['a key that is false', { rolesClaim: 'g' }, { g: { analysts: false } }, 'no value in "g"'],
    [
      'another claim',
      {},
      { roles: ['analysts'] },
      'no value in "realm.groups"; the claims are "iss", "aud", "sub", "exp", "roles"',
    ],
    ["Entra's overage", {}, { _claim_names: { groups: 'src1' } }, 'too many'],
    [
      'an unverified email',
      { rolesClaim: ['g', 'email'] },
      { email: 'analysts', email_verified: false },
      'no value in',
    ],
  ])('give none by %s, and one line in the log', async (_shape, settings, changes, why) => {
    const [auth, header] = [authenticator(settings), await bearer({ ...without, ...changes })];
    await auth.authenticate(header);
    expect((await auth.authenticate(header)).can('READ', TAG)).toBe(false);
    expect(warnings).toEqual([{ user: 'ana', why: expect.stringContaining(why) }]);
  });

  it.each([
    [{ upn: 'first', email: 'second' }, 'first'],
    [{ upn: '', email: 'second', email_verified: true }, 'second'],
    [{ upn: null, email: 'second', email_verified: 'false' }, 'ana'],
    [{ upn: ['a list'], sub: 1234 }, '1234'],
  ])('are named by the first usable claim of %j', async (changes, name) => {
    const principal = await authenticator({ nameClaim: ['upn', 'email', 'sub'] }).authenticate(await bearer(changes));
    expect(principal.actor).toBe(`urn:li:corpuser:${name}`);
  });

  it.each([
    [{}, () => ({ iss: `${issuer}/` }), () => `its issuer is "${issuer}/", and oidc.issuer is "${issuer}"`],
    [{}, () => ({ aud: ['a', 'b'] }), () => 'its audience is "a", "b", and oidc.audience is "cadastre"'],
    [
      {},
      () => ({ aud: undefined, client_id: 'cadastre' }),
      () => 'its client "cadastre" is not in oidc.clientsWithoutAudience',
    ],
    [{ clientsWithoutAudience: 'cli' }, () => ({ aud: [], client_id: 'other' }), () => 'its client "other" is not in'],
    [{ clientsWithoutAudience: 'cli' }, () => ({ aud: undefined }), () => 'neither an audience nor a client'],
    [{ clientsWithoutAudience: 'cli' }, () => ({ aud: 'payroll', azp: 'cli' }), () => 'its audience is "payroll"'],
    [{ audience: undefined, signOn: { clientId: 'cadastre' } }, () => ({}), () => 'oidc.audience is not set'],
    [{ nameClaim: ['upn', 'email'] }, () => ({}), () => 'no usable "upn" or "email" claim: it has "iss", "aud"'],
    [{}, () => ({ exp: 60 }), () => 'it expired at 1970-01-01T00:01:00.000Z, and it is now'],
    [{}, () => ({ nbf: 32503680000 }), () => 'it is not valid before 3000-01-01'],
  ])('are refused with the cause (%#)', async (settings, changes, cause) => {
    const refusal = authenticator(settings).authenticate(await bearer(changes()));
    await expect(refusal).rejects.toMatchObject({ code: 'unauthenticated', message: expect.stringContaining(cause()) });
  });

  it('are refused as opaque if they are no JWT', async () => {
    await expect(authenticator().authenticate('Bearer ya29.a0Af')).rejects.toThrow('an opaque token cannot be checked');
  });

  it.each([[{ kid: 'k2' }], [{}]])('work at once with a new key, named %j', async (named) => {
    const auth = authenticator();
    await auth.authenticate(await bearer());
    const { publicKey, privateKey } = await generateKeyPair('ES256');
    jwks.keys.push({ ...(await exportJWK(publicKey)), ...named });
    const principal = await auth.authenticate(await bearer({}, privateKey, named)).finally(() => jwks.keys.pop());
    expect(principal.actor).toBe('urn:li:corpuser:ana');
  });

  it('share one fetch of the keys when many name an unknown one', async () => {
    const [auth, unknown] = [authenticator(), await bearer({}, keys.privateKey, { kid: 'unknown' })];
    await expect(auth.authenticate(unknown)).rejects.toMatchObject({ code: 'unauthenticated' });
    keyFetches = 0;
    const results = await Promise.allSettled(Array.from({ length: 50 }, () => auth.authenticate(unknown)));
    expect([new Set(results.map(({ status }) => status)), keyFetches]).toEqual([new Set(['rejected']), 1]);
  });
});

describe('the settings', () => {
  it.each([
    [{ audience: undefined }, 'oidc: needs an audience'],
    [{ audience: [] }, 'oidc.audience'],
    [{ defaultRoles: ['raeder'] }, 'oidc.defaultRoles: there is no role "raeder"'],
    [{ signOn: { clientId: 'a', clientSecret: 'b' } }, 'belongs in CADASTRE_OIDC_CLIENT_SECRET'],
    [{ signOn: { clientId: 'a', sessionLength: '31d' } }, 'must be at most 30d'],
  ])('%j stop the start', (settings, cause) => expect(() => authenticator(settings)).toThrow(cause));

  it("show both issuers if the provider's is spelled otherwise", async () => {
    const client = new RelyingParty({ issuer: `${issuer}/`, clientId: 'a', scopes: [] });
    await expect(client.begin(false)).rejects.toThrow(`its issuer is "${issuer}", and oidc.issuer is "${issuer}/"`);
  });
});

describe('a personal token', () => {
  const DAY_MS = 86_400_000;
  const signOn = { clientId: 'web' };

  function present(settings: object, { expiresIn = DAY_MS, ...changes } = {}) {
    const auth = authenticator(settings);
    const oidc = { issuer, groups: ['analysts'], seenAt: Date.now(), ...changes };
    auth.lookUpWith(async () => ({
      kind: 'personal',
      expiresAt: Date.now() + expiresIn,
      person: { name: 'ana', oidc },
    }));
    return auth.authenticate(`Bearer ${newSecret('personal')}`);
  }

  it("has what the auth file now gives its maker's groups", async () => {
    expect((await present({ signOn })).can('READ', TAG)).toBe(true);
    expect((await present({ signOn, roles: {} })).can('READ', TAG)).toBe(false);
  });

  it.each([
    ['expired at', { signOn }, { expiresIn: -1 }],
    ['has not signed in for 30 days', { signOn }, { seenAt: Date.now() - 31 * DAY_MS }],
    ['no longer has the sign-on', { signOn }, { issuer: 'https://former.example' }],
    ['no longer has the sign-on', {}, {}],
  ])('is refused with "%s"', async (cause, settings, changes) => {
    await expect(present(settings, changes)).rejects.toMatchObject({
      code: 'unauthenticated',
      message: expect.stringContaining(cause),
    });
  });
});
