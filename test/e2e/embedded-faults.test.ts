import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { Database, long } from '#storage/postgres';
import { copyBlankDatabase } from '../support/blank-database.js';
import { filesHolding, leak } from '../support/secret-search.js';
import { eventually, mcp, ROOT, runCli, scratchFolder, startServer } from '../support/server.js';

const scratch = scratchFolder();
const data = join(scratch, 'data');
copyBlankDatabase(ROOT, data);
const servers = [];
afterAll(async () => {
  await Promise.all(servers.map((server) => server.kill()));
  rmSync(scratch, { recursive: true });
});

const FULL_DISK = join(scratch, 'full');
const env = { FULL_DISK, NODE_OPTIONS: `--require "${join(ROOT, 'test/support/embedded-postgres/full-disk.cjs')}"` };
const serve = async () => servers[servers.push(await startServer(['serve', '--data', data], { env })) - 1];
const tag = (name) => mcp(`urn:li:tag:${name}`, 'tagProperties', { name });
const FULL = /the disk that holds \S+ is full/;
let server;

it('says that the disk is full at a first start and at a later one', async () => {
  writeFileSync(FULL_DISK, '');
  for (const folder of [join(scratch, 'new'), data]) {
    const { code, stderr } = await runCli(['serve', '--port', '0', '--data', folder], { env });
    expect([code, stderr]).toEqual([1, expect.stringMatching(FULL)]);
  }
  rmSync(FULL_DISK);
});

it('says so once when the disk fills, is not ready, and takes writes when there is room', async () => {
  server = await serve();
  writeFileSync(FULL_DISK, '');
  const reply = await server.post('/api/v1/proposals', [tag('a')]);
  expect([reply.status, reply.text]).toEqual([503, expect.stringContaining('No space left on device')]);
  expect((await server.get('/ready')).status).toBe(503);
  rmSync(FULL_DISK);
  await eventually(() => server.write(tag('a')));
  expect(server.output.stderr.match(/"level":"error".*No space left on device/g)).toHaveLength(1);
});

it('has a purged value in no table file, and after a scrub in no file at all', async () => {
  const secret = 'hunter2-embedded';
  await server.write(...leak('urn:li:tag:leak', secret));
  await server.stop();
  const inTables = () => filesHolding(join(data, 'postgres/pgdata/base'), secret);
  expect(inTables()).toHaveLength(2);

  server = await serve();
  expect((await server.post('/api/v1/purge', { urn: 'urn:li:tag:leak' })).status).toBe(200);
  expect(inTables()).toEqual([]);
  await eventually(() => expect(filesHolding(data, secret)).toEqual([expect.stringContaining('pg_wal')]));
  await server.stop();

  expect(await runCli(['scrub', '--data', data])).toMatchObject({ code: 0, stderr: '' });
  expect(filesHolding(data, secret)).toEqual([]);
});

it('refuses to scrub a folder that holds no log', async () => {
  expect(await runCli(['scrub', '--data', join(scratch, 'typo')])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no log here'),
  });
});

it('stops a statement at its deadline, keeps what was committed, and lets long work finish', async () => {
  const database = await Database.open({ data, databaseTimeout: 2000 });
  try {
    await expect(database.query('SELECT pg_sleep(3600)')).rejects.toThrow('no answer in 2 s');
    expect(await database.query(`SELECT FROM aspects WHERE urn = 'urn:li:tag:a'`)).toHaveLength(2);
    expect(await database.query(long('SELECT pg_sleep(2.5)'))).toHaveLength(1);
  } finally {
    await database.close();
  }
});
