import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { createToken, initAuthFolder, revokeTokens } from '#server/auth';
import { cuttableLink } from '../support/cuttable-link.js';
import { eventually, mcp, scratchFolder, startServer } from '../support/server.js';

const folder = scratchFolder();
const { authFile } = initAuthFolder(folder);
const tokenFile = (name: string) => join(folder, `${name}.token`);
const admin = { authorization: `Bearer ${readFileSync(tokenFile('admin'), 'utf8').trim()}` };
const secured = (name: string) => ['--auth', authFile, '--token-file', tokenFile(name)];
const renew = (name: string) => writeFileSync(tokenFile(name), createToken(authFile, name, []));

const TAG = 'urn:li:tag:gold';
const READS = [`/api/v1/entities/${TAG}`, `/entitiesV2/${TAG}`, '/api/v1/search?q=gold'];
let coordinator, broker, link, target, answer;
const impostor = createServer((_request, response) => answer(response));

const startBroker = (follow: string) =>
  startServer([
    ...['broker', '--coordinator', link.url, '--follow', follow],
    ...['--data', join(folder, 'broker'), ...secured('broker')],
  ]);
const describeAs = async (description: string) =>
  expect(
    await coordinator.post('/api/v1/proposals', [mcp(TAG, 'tagProperties', { name: 'gold', description })], admin),
  ).toMatchObject({ status: 200 });
const lag = async () => Number(/^cadastre_replica_lag (.*)$/m.exec((await broker.get('/metrics', admin)).text)[1]);

function leadTo(url: string) {
  target = url;
  link.cut();
  link.mend();
}

function leadToImpostor(answering) {
  answer = answering;
  leadTo(`http://127.0.0.1:${(impostor.address() as AddressInfo).port}`);
}

async function expectRefused(cause: RegExp) {
  await eventually(async () => expect((await broker.get('/ready')).body.checks.replica).toMatch(cause), 15_000);
  for (const path of READS)
    expect(await broker.get(path, admin)).toMatchObject({ status: 503, text: expect.stringMatching(cause) });
  expect(await lag()).not.toBe(0);
  expect((await broker.get('/api/v1/replica', admin)).body).not.toHaveProperty('head');
  await eventually(() => expect(broker.output.stderr).toMatch(cause), 15_000);
}

async function expectCurrent(description: string) {
  await eventually(async () => expect([(await broker.get('/ready')).status, await lag()]).toEqual([200, 0]));
  for (const path of READS) expect((await broker.get(path, admin)).text).toContain(description);
}

beforeAll(async () => {
  link = await cuttableLink(() => target);
  [coordinator] = await Promise.all([
    startServer(['coordinator', '--auth', authFile]),
    once(impostor.listen(0, '127.0.0.1'), 'listening'),
  ]);
  target = coordinator.url;
  await describeAs('first');
  broker = await startBroker('poll');
  await expectCurrent('first');
});

afterAll(async () => {
  await Promise.all([coordinator.stop(), broker.stop()]);
  link.close();
  impostor.close();
  rmSync(folder, { recursive: true });
});

it('takes a new token from its file without failing a read', async () => {
  revokeTokens(authFile, 'broker');
  renew('broker');
  await describeAs('rotated');
  expect((await broker.get(READS[0], admin)).text).toContain('rotated');
});

it('stops answering when its token is revoked, also after a restart and when idle, until it has a new one', async () => {
  revokeTokens(authFile, 'broker');
  await expectRefused(/refuses this broker's token with 401/);
  await describeAs('missed');

  await broker.kill();
  broker = await startBroker('push');
  expect((await broker.get('/ready')).status).toBe(503);
  await expectRefused(/refuses this broker's token with 401/);
  renew('broker');
  await expectCurrent('missed');

  revokeTokens(authFile, 'broker');
  writeFileSync(tokenFile('broker'), createToken(authFile, 'ana', ['reader']));
  await expectRefused(/refuses this broker's token with 403/);
  renew('broker');
  revokeTokens(authFile, 'ana');
  await expectCurrent('missed');
});

it('stays ready behind a proxy whose coordinator is down, and does not claim to have no lag', async () => {
  leadToImpostor((response) => response.writeHead(502).end('<h1>Bad Gateway</h1>'));
  await eventually(async () => expect(await lag()).toBeNaN(), 15_000);
  const { status, headers } = await broker.get(READS[0], admin);
  expect([status, headers.get('cadastre-behind'), (await broker.get('/ready')).status]).toEqual([200, 'unknown', 200]);
});

it.each([
  ['a web page', /not a coordinator.*something else/, (response) => response.end('<h1>Sign in</h1>')],
  ['a redirect', /not a coordinator.*302/, (response) => response.writeHead(302, { location: '/in' }).end()],
  ['other JSON', /not a coordinator.*something else/, (response) => response.end('{"ok":true}')],
  ["another server's conflict", /not a coordinator.*409/, (response) => response.writeHead(409).end('{}')],
  ['no HTTP', /not a coordinator.*HTTP/, (response) => response.socket.end('SSH-2.0\r\n')],
])('stops answering when its coordinator answers with %s', async (_name, cause, answering) => {
  leadToImpostor(answering);
  await eventually(async () => expect((await broker.get(READS[0], admin)).text).toMatch(cause), 15_000);
  await expectRefused(cause);
});

it('stays refused through an outage, and recovers with the replica that it had', async () => {
  link.cut();
  await expectRefused(/not a coordinator/);
  leadTo(coordinator.url);
  await expectCurrent('missed');
  expect(broker.output.stderr).not.toContain('will be rebuilt');
});
