import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import pg from 'pg';
import { Database, long, verifyLog } from '#storage/postgres';
import { startPostgres } from '../../scripts/services/postgres.js';
import { query } from '../support/postgres.js';
import { filesHolding, leak } from '../support/secret-search.js';
import { datasetUrn, eventually, mcp, runCli, startServer } from '../support/server.js';
import { silentLink } from '../support/silent-link.js';

let postgres, url, name;
let count = 0;
const cleanUps = [];
const asAdmin = (sql) => query(postgres.url, sql);
const sql = (text) => query(url, text);
beforeAll(async () => {
  postgres = await startPostgres();
  await asAdmin('CREATE ROLE plain LOGIN');
});
afterAll(() => postgres.stop());
beforeEach(async () => {
  name = `faults_${++count}`;
  await asAdmin(`CREATE DATABASE ${name} OWNER plain`);
  url = new URL(name, postgres.url).href;
});
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

const asOwner = (address = url) => address.replace('cadastre@', 'plain@');
async function coordinator(address = url, ...args) {
  const server = await startServer(['coordinator', '--database-url', asOwner(address), ...args]);
  cleanUps.push(() => server.stop());
  return server;
}
async function open(address = url) {
  const database = await Database.open({ databaseUrl: address, data: '', databaseTimeout: 1000 });
  cleanUps.push(() => database.close());
  return database;
}
async function session(statements) {
  const client = new pg.Client(url);
  await client.connect();
  cleanUps.push(() => client.end());
  await client.query(statements);
  return client;
}
async function link() {
  const made = await silentLink(url);
  cleanUps.push(made.close);
  return made;
}
const tag = (label) => mcp(`urn:li:tag:${label}`, 'tagProperties', { name: label });
const write = async (server, label) => (await server.post('/api/v1/proposals', [tag(label)])).status;
const readiness = async (server) => (await server.get('/ready')).body.checks.database;
const errors = (server, cause) =>
  server.output.stderr.split('\n').filter((line) => line.includes('"error"') && line.includes(cause));
const endSessions = () => asAdmin(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '${name}'`);
const waiters = () => sql(`SELECT FROM pg_stat_activity WHERE datname = '${name}' AND wait_event_type = 'Lock'`);

describe('a database that refuses writes', () => {
  it('is logged once for each cause, fails /ready, and is used again as soon as it is writable', async () => {
    const server = await coordinator();
    await asAdmin(`ALTER DATABASE ${name} SET default_transaction_read_only = on`);
    await endSessions();
    await eventually(async () => expect(await readiness(server)).toContain('read-only'));
    for (let n = 0; n < 5; n++) expect(await write(server, 'private')).toBe(503);
    await Promise.all([1, 2, 3, 4].map(async () => expect((await server.get('/sync/head')).status).toBe(200)));

    await asAdmin(`ALTER DATABASE ${name} RESET default_transaction_read_only`);
    expect([await write(server, 'a'), await readiness(server)]).toEqual([200, 'ok']);

    await sql(`
      CREATE FUNCTION fill() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE disk_full USING MESSAGE = 'No space left on device'; END$$;
      CREATE TRIGGER fill BEFORE INSERT ON changes EXECUTE FUNCTION fill()`);
    for (let n = 0; n < 5; n++) expect(await write(server, 'private')).toBe(503);
    expect(await readiness(server)).toContain('No space left');
    expect([errors(server, 'read-only').length, errors(server, 'No space left').length]).toEqual([1, 1]);
    expect(server.output.stderr).not.toContain('private');
  });

  it('fails /ready while it is a standby, and takes writes once it is promoted', async () => {
    const server = await coordinator();
    await postgres.restart(async () => {
      await eventually(async () => expect(await readiness(server)).toContain('ECONNREFUSED'));
      writeFileSync(join(postgres.folder, 'standby.signal'), '');
    });
    await eventually(async () => expect(await readiness(server)).toContain('standby'));
    expect(await write(server, 'a')).toBe(503);
    await asAdmin('SELECT pg_promote()');
    expect([await readiness(server), await write(server, 'a')]).toEqual(['ok', 200]);
    expect(errors(server, 'ECONNREFUSED')).toHaveLength(1);
  });
});

describe('deadlines', () => {
  it('answer 503 over a silent link, resume when it is mended, and let the server stop', async () => {
    const way = await link();
    const server = await coordinator(way.url, '--database-timeout', '2s');
    await server.write(tag('a'));
    way.silence();
    expect(await write(server, 'b')).toBe(503);
    expect(errors(server, 'the database is unavailable')).not.toEqual([]);
    way.mend();
    await eventually(() => server.write(tag('b')));
    way.silence();
    expect(await server.stop()).toBe(0);
  });

  it("cancel a statement on the server too, TypeORM's included", async () => {
    const database = await open();
    await session('BEGIN; LOCK runs');
    await Promise.all([
      expect(database.query('SELECT FROM runs')).rejects.toThrow('no answer in 1 s'),
      expect(database.use((manager) => manager.query('SELECT FROM runs'))).rejects.toThrow('no answer in 1 s'),
    ]);
    await eventually(async () => expect(await waiters()).toEqual([]));
  });

  it('let a verify and a migration take longer', async () => {
    const database = await open();
    await sql('UPDATE log_head SET sequence = 1');
    const blocker = await session('BEGIN; LOCK changes, migrations');
    const work = Promise.all([verifyLog(database), open()]);
    await eventually(async () => expect(await waiters()).toHaveLength(2));
    await blocker.query('SELECT pg_sleep(3.5); COMMIT');
    expect((await work)[0].problems).toEqual(['log: change 1 is missing']);
  });

  it.each(['loseOpenConnections', 'silence'])('end long work whose answer cannot come: %s', async (fault) => {
    const way = await link();
    const database = await open(way.url);
    const blocker = await session('BEGIN; LOCK runs');
    const failed = expect(database.query(long('SELECT FROM runs'))).rejects.toThrow('no answer');
    await eventually(async () => expect(await waiters()).toHaveLength(1));
    way[fault]();
    await blocker.query('COMMIT');
    await failed;
  });
});

describe('a purged value', () => {
  const urn = 'urn:li:tag:leak';
  const sampled = (secret) => sql(`SELECT attname FROM pg_stats s WHERE s::text LIKE '%${secret}%' ORDER BY 1`);
  const scrub = (address) => runCli(['scrub', '--database-url', address]);
  const onDisk = async (secret, part = '') => (
    await sql('CHECKPOINT'),
    filesHolding(join(postgres.folder, part), secret)
  );
  const analyseAsReleased = () =>
    sql('ALTER TABLE changes ALTER value SET STATISTICS -1, ALTER system_metadata SET STATISTICS -1; ANALYZE changes');

  it("leaves a small table's files and pg_stats at once, and every other file with a scrub", async () => {
    const secret = 'hunter2-small';
    const server = await coordinator();
    await server.write(...leak(urn, secret));
    await sql('ANALYZE');
    expect(await sampled(secret)).toEqual([]);
    await analyseAsReleased();
    expect(await sampled(secret)).toEqual([{ attname: 'system_metadata' }, { attname: 'value' }]);
    const paths = await sql(`
      SELECT pg_relation_filepath(unnest(ARRAY[oid, reltoastrelid])) AS path FROM pg_class WHERE relname = 'changes'`);
    expect(await onDisk(secret)).toEqual(expect.arrayContaining(paths.map(({ path }) => path)));

    expect((await server.post('/api/v1/purge', { urn })).status).toBe(200);
    expect(await sampled(secret)).toEqual([]);
    const statistics = await sql(`
      SELECT pg_relation_filepath(unnest(ARRAY[oid, reltoastrelid])) AS path FROM pg_class WHERE relname = 'pg_statistic'`);
    expect(
      (await onDisk(secret)).filter(
        (file) => !file.startsWith('pg_wal') && !statistics.some(({ path }) => path === file),
      ),
    ).toEqual([]);

    expect(await scrub(asOwner())).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/remain:\n +the write-ahead log: permission denied.*\n$/),
    });
    expect(await onDisk(secret, 'base')).toEqual([]);
    expect(await onDisk(secret, 'pg_wal')).not.toEqual([]);
    expect(await scrub(url)).toMatchObject({ code: 0, stderr: '' });
    expect(await onDisk(secret)).toEqual([]);
    await server.write(tag('later'));
    expect((await server.post('/api/v1/verify/log')).body.problems).toEqual([]);
  });

  it.each([
    ['an older transaction', 'BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1'],
    [
      'too large',
      `ALTER TABLE changes ADD ballast text; ALTER TABLE changes ALTER ballast SET STORAGE EXTERNAL; UPDATE changes SET ballast = repeat('x', 34000000) WHERE sequence = 1`,
    ],
  ])('is said to remain, until a scrub: %s', async (reason, statements) => {
    const secret = `hunter2-${count}-kept`;
    const server = await coordinator();
    await server.write(...leak(urn, secret));
    const other = await session(statements);
    expect((await server.post('/api/v1/purge', { urn })).status).toBe(200);
    await eventually(() => expect(server.output.stderr).toMatch(new RegExp(`cadastre scrub.*changes: .*${reason}`)));
    expect(await onDisk(secret)).not.toEqual([]);
    await other.query('COMMIT');
    expect(await scrub(url)).toMatchObject({ code: 0 });
    expect(await onDisk(secret)).toEqual([]);
  });

  it('that the last release sampled leaves pg_stats at the next start', async () => {
    await open(asOwner());
    await analyseAsReleased();
    await sql(`
      INSERT INTO rejections SELECT n, 0, '', '', '', '', 'hunter2', '', 'hunter2', '' FROM generate_series(1, 2) n;
      ALTER TABLE rejections ALTER reason SET STATISTICS -1, ALTER proposal SET STATISTICS -1;
      ANALYZE rejections; DELETE FROM rejections`);
    expect(await sampled('hunter2')).toHaveLength(2);
    await open(asOwner());
    expect(await sampled('hunter2')).toEqual([]);
  });
});

it('finishes a large delete that kill -9 cut short, when it is sent again', async () => {
  const urn = datasetUrn('busy');
  const first = await coordinator();
  await first.write(...Array.from({ length: 2500 }, (_, at) => mcp(urn, 'datasetProfile', { timestampMillis: at })));
  // The second piece waits for a lock that this test holds.
  await sql(`
    CREATE FUNCTION wait() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      IF EXISTS (SELECT FROM changes WHERE kind = 'deletePoints') THEN PERFORM pg_advisory_xact_lock(7); END IF;
      RETURN NULL;
    END $$;
    CREATE TRIGGER wait BEFORE INSERT ON changes FOR EACH STATEMENT EXECUTE FUNCTION wait()`);
  const holder = await session('SELECT pg_advisory_lock(7)');
  const cutShort = first.post('/entities?action=delete', { urn }).catch(() => 'no reply');
  const WAITING = `FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`;
  await eventually(async () => expect(await sql(`SELECT pid ${WAITING}`)).toHaveLength(1));
  await first.kill();
  await holder.query(`SELECT pg_terminate_backend(pid) ${WAITING}`);
  await sql('DROP TRIGGER wait ON changes');
  expect(await cutShort).toBe('no reply');

  const second = await coordinator();
  const entity = `/api/v1/entities/${encodeURIComponent(urn)}`;
  expect((await second.get(entity)).status).toBe(200);
  expect((await second.post('/entities?action=delete', { urn })).body.value.timeseriesRows).toBe(1500);
  expect((await second.get(entity)).status).toBe(404);
  expect((await second.post('/api/v1/verify/log')).body.problems).toEqual([]);
});
