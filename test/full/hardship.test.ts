import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { afterEach, describe, expect, it } from '@jest/globals';
import { findProgram } from '../../scripts/services/prerequisite.js';
import { createDatabase } from '../support/postgres.js';
import { eventually, mcp, startServer } from '../support/server.js';

const MIB = 2 ** 20;
const SMALL_HEAP = { env: { NODE_OPTIONS: '--max-old-space-size=400' } };

const cleanUps = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

async function start(args, options = {}) {
  const server = await startServer(args, options);
  cleanUps.push(server.stop);
  return server;
}

async function newDatabase() {
  const database = await createDatabase();
  cleanUps.push(database.drop);
  return database;
}

const tag = (name, description = '') => mcp(`urn:li:tag:${name}`, 'tagProperties', { name, description });
const statusOf = async (server, name) => (await server.get(`/api/v1/entities/urn:li:tag:${name}`)).status;
const noise = (bytes) =>
  Buffer.from(crypto.getRandomValues(new Uint8Array(48 * 1024)))
    .toString('base64')
    .repeat(bytes / 65_536);
const peakMb = (server) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))[1]) / 1024;

async function expectVerified(server, ...parts) {
  for (const part of parts)
    await eventually(async () =>
      expect((await server.post(`/api/v1/verify/${part}`)).body).toMatchObject({ problems: [] }),
    );
}

describe('a coordinator with a heap of 400 MB', () => {
  it('refuses what is past each limit by name, sheds overload, outlasts a reader that never reads, and recovers', async () => {
    const server = await start(['coordinator', '--database-url', (await newDatabase()).url], SMALL_HEAP);
    const deep = JSON.stringify([tag('deep', 'DEEP')]).replace('"DEEP"', '['.repeat(2 * MIB) + ']'.repeat(2 * MIB));
    for (const [body, status, limit] of [
      [[tag('x'.repeat(20 * 1024))], 422, /2,?048/],
      [[tag('large', 'x'.repeat(17 * MIB))], 422, /16 MiB/],
      [[tag('a', 'x'.repeat(11 * MIB)), tag('b', 'x'.repeat(22 * MIB))], 413, /32 MiB/],
      [Array(500_000).fill({}), 413, /10000/],
      [deep, 400, /128/],
    ]) {
      expect(await server.post('/api/v1/proposals', body)).toMatchObject({
        status,
        text: expect.stringMatching(limit),
      });
    }

    const stalled = get(`${server.url}/api/v1/changes`, { headers: { accept: 'text/event-stream' } }, (reply) =>
      reply.pause(),
    );
    stalled.on('error', () => undefined);
    cleanUps.push(() => stalled.destroy());

    const text = noise(2 * MIB);
    const replies = await Promise.all(
      Array.from({ length: 200 }, (_, at) => server.post('/api/v1/proposals', [tag(`flood${at}`, text)])),
    );
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200, 429]));
    for (const [at, { status, headers }] of replies.entries()) {
      expect([await statusOf(server, `flood${at}`), headers.has('retry-after')]).toEqual(
        status === 200 ? [200, false] : [404, true],
      );
    }
    await server.write(tag('after', text));
    expect(peakMb(server)).toBeLessThan(900);
    await expectVerified(server, 'log');
  });
});

describe('an embedded server whose files cannot grow', () => {
  it('answers 503, loses nothing that it acknowledged, and goes on once there is room', async () => {
    const server = await start(['serve']);
    await server.write(tag('before'));
    const limitFiles = (bytes) =>
      execFileSync(findProgram('prlimit', 'util-linux'), ['--pid', String(server.pid), `--fsize=${bytes}:`]);

    limitFiles(4096);
    expect((await server.post('/api/v1/proposals', [tag('during', noise(MIB))])).status).toBe(503);
    expect((await server.get('/health')).status).toBe(200);
    limitFiles('unlimited');

    await eventually(() => server.write(tag('after')));
    expect([await statusOf(server, 'before'), await statusOf(server, 'after')]).toEqual([200, 200]);
    await expectVerified(server, 'log', 'replica');
  });
});

describe('a database restored from an older dump', () => {
  it('makes a running broker drop what the log no longer has', async () => {
    const database = await newDatabase();
    const coordinator = await start(['coordinator', '--database-url', database.url]);
    const broker = await start(['broker', '--coordinator', coordinator.url]);
    const found = async (name) => (await broker.get(`/api/v1/search?q=${name}&type=tag`)).body.total;

    await coordinator.write(tag('dumped'));
    const dump = execFileSync(findProgram('pg_dump', "PostgreSQL's client programs"), ['--clean', database.url], {
      maxBuffer: 64 * MIB,
    });
    await coordinator.write(tag('forgotten'));
    await eventually(async () => expect(await found('forgotten')).toBe(1));

    execFileSync(
      findProgram('psql', "PostgreSQL's client programs"),
      ['--quiet', '--single-transaction', database.url],
      { input: dump },
    );
    await eventually(() => coordinator.write(tag('rewritten')));
    await eventually(async () =>
      expect(await Promise.all(['dumped', 'forgotten', 'rewritten'].map(found))).toEqual([1, 0, 1]),
    );
    await expectVerified(broker, 'log', 'replica');
  });
});
