import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT, type JWTPayload } from 'jose';
import { FileAuthenticator } from './index.js';

const TAG = 'urn:li:tag:pii';
const folder = mkdtempSync(join(tmpdir(), 'cadastre-oidc-'));
const keys = await generateKeyPair('ES256');
const jwks = { keys: [{ ...(await exportJWK(keys.publicKey)), kid: 'k1' }] };
let issuer: string;
let issuerIsUp = true;

const server = createServer(({ url }, reply) => {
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

function authenticator(): FileAuthenticator {
  const path = join(folder, 'auth.json');
  const roles = { reader: [{ actions: ['READ'], type: '*', name: '*' }] };
  const oidc = { issuer, audience: 'cadastre', rolesClaim: 'realm.groups', roles: { analysts: ['reader'] } };
  writeFileSync(path, JSON.stringify({ roles, oidc }));
  return new FileAuthenticator(path, console);
}

const claims = (changes: JWTPayload = {}): JWTPayload => ({
  iss: issuer,
  aud: 'cadastre',
  sub: 'ana',
  exp: Date.now() / 1000 + 600,
  realm: { groups: ['analysts'] },
  ...changes,
});

async function bearer(changes?: JWTPayload, key = keys.privateKey): Promise<string> {
  return `Bearer ${await new SignJWT(claims(changes)).setProtectedHeader({ alg: 'ES256', kid: 'k1' }).sign(key)}`;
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
