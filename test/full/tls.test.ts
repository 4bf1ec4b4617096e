import { once } from 'node:events';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { Agent, request } from 'undici';
import { createAuthority } from '../support/certificate.js';
import { healthCheck } from '../support/image.js';
import { eventually, runCli, scratchFolder, startServer } from '../support/server.js';

const scratch = scratchFolder();
let authority, files, server, trusting;

async function servedName() {
  const socket = connect({ host: '127.0.0.1', port: Number(new URL(server.url).port), rejectUnauthorized: false });
  await once(socket, 'secureConnect');
  const { subject } = socket.getPeerCertificate();
  socket.destroy();
  return subject.CN;
}

beforeAll(async () => {
  authority = await createAuthority(scratch);
  trusting = { env: { NODE_EXTRA_CA_CERTS: authority.ca } };
  files = await authority.issue('first', 'DNS:catalog.example.com');
  server = await startServer(['serve', '--demo', '--tls-cert', files.cert, '--tls-key', files.key]);
});
afterAll(async () => {
  await server.stop();
  rmSync(scratch, { recursive: true, force: true });
});

it('loads the demo under a certificate for another name, which a client refuses', async () => {
  expect(server.url).toMatch(/^https:/);
  expect(await runCli(['search', 'orders', '--server', server.url], trusting)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/its certificate is refused \(Hostname\/IP does not match/),
  });
});

it('keeps its certificate while a renewal is half done, and then takes the new one', async () => {
  const renewed = await authority.issue('second');
  copyFileSync(renewed.cert, files.cert);
  await eventually(() => expect(server.output.stderr).toMatch(/last good certificate stays in use.*is not the key of/));
  expect(await servedName()).toBe('first');
  copyFileSync(renewed.key, files.key);
  await eventually(async () => expect(await servedName()).toBe('second'));
  const { code, stdout } = await runCli(['search', 'orders', '--json', '--server', server.url], trusting);
  expect([code, JSON.parse(stdout).total > 0]).toEqual([0, true]);
});

it('takes a header as long as it does without TLS', async () => {
  const dispatcher = new Agent({ connect: { ca: readFileSync(authority.ca) } });
  const { body } = await request(`${server.url}/health`, { dispatcher, headers: { cookie: 'a'.repeat(50_000) } });
  expect(await body.json()).toEqual({ alive: true });
  await dispatcher.close();
});

it('tells a command and a broker that do not trust it what to do', async () => {
  const remedy = /its certificate is not trusted.*NODE_EXTRA_CA_CERTS/;
  expect((await runCli(['search', 'orders', '--server', server.url])).stderr).toMatch(remedy);
  const broker = await startServer(['broker', '--coordinator', server.url]);
  try {
    await eventually(async () => expect((await broker.get('/ready')).body.checks.replica).toMatch(remedy));
    expect(await healthCheck({ CADASTRE_PORT: new URL(broker.url).port })).toBe(0);
  } finally {
    await broker.stop();
  }
  expect(await healthCheck({ CADASTRE_PORT: new URL(broker.url).port })).toBe(1);
});

it('tells a command that has the wrong scheme', async () => {
  const { stderr } = await runCli(['search', 'orders', '--server', server.url.replace('https', 'http')]);
  expect(stderr).toContain('its URL begins with https://');
  const plain = createServer().listen(0, '127.0.0.1');
  await once(plain, 'listening');
  const overTls = await runCli(['search', 'orders', '--server', `https://127.0.0.1:${plain.address().port}`]);
  plain.close();
  expect(overTls.stderr).toContain('its URL begins with http://');
});

it('does not start on files that it cannot use, and names the one at fault', async () => {
  await authority.openssl('pkey -in first.key -aes256 -passout pass:secret -out locked.key');
  writeFileSync(join(scratch, 'empty.pem'), '');
  const start = async (cert, key) =>
    (await runCli(['coordinator', '--port', '0', '--tls-cert', cert, '--tls-key', key], { cwd: scratch })).stderr;
  expect(await start('absent.crt', 'first.key')).toMatch(/^cadastre: --tls-cert: .*absent\.crt/);
  expect(await start('first.key', 'first.crt')).toMatch(/^cadastre: --tls-cert: first\.key is not a PEM certificate/);
  expect(await start('first.crt', 'empty.pem')).toMatch(/^cadastre: --tls-key: empty\.pem is not a PEM private key/);
  expect(await start('first.crt', 'locked.key')).toMatch(/^cadastre: --tls-key: locked\.key has a passphrase/);
});
