import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { eventually, mcp, startServer } from '../support/server.js';
import { CATALOG, datasource } from '../support/tables.js';

const MIB = 2 ** 20;
const GZIP = { 'content-encoding': 'gzip' };
const tag = (name: string) => JSON.stringify([mcp(`urn:li:tag:${name}`, 'tagProperties', { name })]);
const servers = {};

beforeAll(async () => {
  servers.coordinator = await startServer(['coordinator']);
  servers.broker = await startServer(['broker', '--coordinator', servers.coordinator.url]);
});
afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())));

/** Sends the start of a chunked body. `end` sends the rest. */
function upload(server, start: string | Buffer, headers = {}, path = '/api/v1/proposals') {
  const sending = request(server.url + path, {
    method: 'POST',
    agent: false,
    headers: { 'content-type': 'application/json', connection: 'keep-alive', ...headers },
  });
  const reply = new Promise((resolve, reject) => sending.on('response', resolve).on('error', reject)).then(
    async (response) => ({ status: response.statusCode, text: await text(response) }),
  );
  sending.write(start);
  return {
    reply,
    end(rest = '') {
      sending.end(rest);
      return reply.finally(() => sending.destroy());
    },
  };
}

describe.each(['coordinator', 'broker'])('a body sent to a %s', (role) => {
  it('is read when it is chunked, compressed, or both', async () => {
    const zipped = gzipSync(tag(`${role}-sized`));
    const replies = [
      await upload(servers[role], tag(`${role}-chunked`)).end(),
      await upload(servers[role], zipped, { ...GZIP, 'content-length': zipped.length }).end(),
      await upload(servers[role], gzipSync(tag(`${role}-café`)), { 'content-encoding': 'GZIP' }).end(),
    ];
    expect(replies.map((reply) => JSON.parse(reply.text).results)).toMatchObject(
      ['chunked', 'sized', 'café'].map((name) => [{ status: 'applied', urn: `urn:li:tag:${role}-${name}` }]),
    );
  });

  it('is inflated once, also on a route that a broker reads and then passes on', async () => {
    const delta = JSON.stringify({ id: { schema: 'druid', name: role }, spec: datasource() });
    expect((await upload(servers[role], gzipSync(delta), GZIP, '/sync/delta').end()).status).toBe(202);
    expect((await servers[role].get(`${CATALOG}/schemas/druid/tables/${role}`)).status).toBe(200);
  });

  it.each([
    ['chunks past the limit', () => Buffer.alloc(33 * MIB, ' '), {}, 413, 'over the limit of 32 MiB'],
    [
      'inflates past the limit',
      () => Buffer.concat(Array(2000).fill(gzipSync(Buffer.alloc(MIB)))),
      GZIP,
      413,
      '32 MiB',
    ],
    ['is not the gzip that it claims to be', () => tag('plain'), GZIP, 400, 'the body is not gzip'],
    ['is gzip that was cut short', () => gzipSync(tag('cut')).subarray(0, 40), GZIP, 400, 'the body is not gzip'],
    ['has another encoding', () => tag('br'), { 'content-encoding': 'br' }, 415, 'is not supported: send gzip'],
  ])('is refused if it %s', async (_what, body, headers, status, cause) => {
    expect(await upload(servers[role], body(), headers).end()).toEqual({
      status,
      text: expect.stringContaining(cause),
    });
  });
});

it('counts chunked bodies as they arrive, lets one of them finish, and has room again afterwards', async () => {
  const { coordinator } = servers;
  const uploads = [1, 2, 3].map(() => upload(coordinator, Buffer.alloc(30 * MIB, ' ')));
  const early = [];
  for (const { reply } of uploads) void reply.then(({ status }) => early.push(status));
  await eventually(() => expect(early).toEqual([429, 429]), 30_000);
  expect((await upload(coordinator, tag('small')).end()).status).toBe(200);

  const replies = await Promise.all(uploads.map(({ end }) => end(tag('large'))));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 429, 429]);
  expect((await upload(coordinator, Buffer.alloc(30 * MIB, ' ')).end(tag('later'))).status).toBe(200);
});
