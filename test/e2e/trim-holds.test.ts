import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { get } from 'node:http';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { copyBlankDatabase } from '../support/blank-database.js';
import { eventually, mcp, ROOT, runCli, scratchFolder, startServer } from '../support/server.js';
import { datasource, startListener, startProxy, tablePath } from '../support/tables.js';

const data = scratchFolder();
let server, listener;

const start = async (...args) => (server = await startServer(['coordinator', '--data', data, ...args]));
const trim = async (rest = {}) => (await server.post('/api/v1/trim', { before: '2999-01-01', ...rest })).body;
const names = (holders) => holders.map(({ name }) => name).sort();
const tag = (description, name = 'a') => mcp(`urn:li:tag:${name}`, 'tagProperties', { name, description });
const putTable = async (round) =>
  expect((await server.post(`${tablePath('t')}?overwrite=true`, datasource({ round }))).status).toBe(200);
const trimsToHead = async () => {
  const { sequence } = await server.write(tag(String(Math.random())));
  await eventually(async () => expect(await trim()).toMatchObject({ heldBy: [] }));
  expect((await trim()).trimmedThrough).toBeGreaterThanOrEqual(sequence);
};

beforeAll(async () => {
  copyBlankDatabase(ROOT, data);
  listener = await startListener();
  await start('--push-tables-to', listener.url, '--subscriber-timeout', '2s');
});
afterAll(async () => {
  await server.stop();
  await listener.stop();
  rmSync(data, { recursive: true });
});

it('waits for a table push whose target is down, which then gets every version', async () => {
  listener.status = 503;
  for (const round of [1, 2, 3]) await putTable(round);
  expect(names((await trim()).heldBy)).toEqual([expect.stringMatching(/^tables http/)]);
  listener.status = 202;
  await trimsToHead();
  expect(listener.deltas.map(({ spec }) => spec.properties.round)).toEqual([1, 2, 3]);
  expect(server.output.stderr).not.toContain('has lost');
});

it('passes it when forced, and the push logs what it lost', async () => {
  listener.status = 503;
  for (const round of [4, 5, 6]) await putTable(round);
  const cli = (...args) => runCli(['trim', '--before', '2999-01-01', '--server', server.url, ...args]);
  const [, at] = /Held back by tables \S+, at sequence (\d+)/.exec((await cli()).stdout);
  const [, horizon] = /from sequence (\d+)\nPassed tables/.exec((await cli('--force')).stdout);
  listener.status = 202;
  await eventually(() => expect(listener.deltas.at(-1).spec.properties.round).toBe(6));
  expect(server.output.stderr).toContain(`old points from ${Number(at) + 1} through ${horizon}`);
});

it('waits for a running export, and not for one whose client has left', async () => {
  // More than the sockets and the stream can buffer.
  for (let round = 0; round < 4; round++) await server.write(tag(String(round).repeat(9_000_000), 'large'));
  const open = async () => (await once(get(`${server.url}/api/v1/export`), 'response'))[0];
  const [kept, left] = [await open(), await open()];
  const exports = async () => names((await trim()).heldBy).filter((name) => name.startsWith('export by'));
  expect(await exports()).toHaveLength(2);
  left.destroy();
  await eventually(async () => expect(await exports()).toHaveLength(1), 20_000);
  expect((await text(kept)).slice(-40)).toContain('{"end":true');
  await server.write(tag('small', 'large'));
  await trimsToHead();
});

it("waits for a replica's rebuild and its verify", async () => {
  // Stands still at the request that follows a hold's, until it is let go.
  let stall, resume;
  const stallNext = () => (stall = new Promise((resolve) => (resume = resolve)));
  let held = false;
  const proxy = await startProxy(async (method) => {
    if (method === 'POST') held = true;
    else if (held) await stall;
    return server.url;
  });
  const expectHeldBy = async (purpose) => {
    await eventually(() => expect(held).toBe(true));
    await eventually(async () => {
      await server.write(tag(String(Math.random())));
      expect(names((await trim()).heldBy)).toContainEqual(expect.stringContaining(`replica ${purpose} on`));
    });
    resume();
  };

  stallNext();
  const starting = startServer(['broker', '--coordinator', proxy.url]);
  await expectHeldBy('rebuild');
  const broker = await starting;
  try {
    await eventually(async () => expect((await broker.get('/ready')).status).toBe(200));
    await eventually(async () => expect((await trim()).heldBy).toEqual([]));
    held = false;
    stallNext();
    const verdict = broker.post('/api/v1/verify/replica');
    await expectHeldBy('verify');
    expect((await verdict).body).toMatchObject({ problems: [] });
    await trimsToHead();
  } finally {
    await broker.stop();
    await proxy.stop();
  }
});

it('forgets a subscription that was taken out of the settings, and waits for both relays while Kafka is down', async () => {
  const deadKafka = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(deadKafka, 'listening');
  await server.kill();
  await start('--kafka', `127.0.0.1:${deadKafka.address().port}`, '--retention', '1s');
  const refused = mcp('urn:li:tag:none', 'tagProperties', { name: 'none' }, { changeType: 'UPDATE' });
  const proposal = { ...refused, aspect: { contentType: 'application/json', value: '{"name":"none"}' } };
  await server.post('/aspects?action=ingestProposal', { proposal, async: 'true' });
  await eventually(async () => expect((await server.get('/api/v1/rejections')).body.rejections).toHaveLength(1));
  await server.write(tag('after the rejection'));

  const relays = ['kafka-changes', 'kafka-rejections'];
  await eventually(async () => expect(names((await trim()).heldBy)).toEqual(relays));
  await eventually(() => expect(server.output.stderr).toMatch(/kafka-changes.*retention is held back/));

  await server.kill();
  deadKafka.close();
  await start();
  expect(names((await trim()).heldBy)).toEqual(relays);
  expect((await server.get('/api/v1/rejections')).body.rejections).toHaveLength(1);
  expect(names((await trim({ force: true })).passed)).toEqual(relays);
  expect((await server.get('/api/v1/rejections')).body.rejections).toEqual([]);
});
