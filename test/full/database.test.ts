import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import pg from 'pg';
import { Database, DataError } from '#storage/postgres';
import { datahub, datahubIngest } from '../support/datahub.js';
import { createDatabase } from '../support/postgres.js';
import { eventually, mcp, runCli, scratchFolder, startServer } from '../support/server.js';

const folder = scratchFolder();
const servers = [];
let database;
beforeEach(async () => (database = await createDatabase()));
afterEach(async () => {
  await Promise.all(servers.splice(0).map((server) => server.stop()));
  await database.drop();
});
afterAll(() => rmSync(folder, { recursive: true }));

const start = async (...args) => servers[servers.push(await startServer(args)) - 1];
const onPostgres = (role, ...args) => start(role, '--database-url', database.url, ...args);
const tag = (name, value = name, rest = {}) => mcp(`urn:li:tag:${name}`, 'tagProperties', { name: value }, rest);
const problemsOf = async (server, part = 'log') => (await server.post(`/api/v1/verify/${part}`)).body.problems;

describe('the schema', () => {
  it('that the migrations make is the one that the entities describe', async () => {
    const opened = await Database.open({ databaseUrl: database.url, data: folder });
    const { upQueries } = await opened.dataSource.driver.createSchemaBuilder().log();
    await opened.close();
    expect(upQueries.map(({ query }) => query)).toEqual([]);
  });

  it('of a newer release is refused', async () => {
    await (await Database.open({ databaseUrl: database.url, data: folder })).close();
    await database.query('UPDATE log_head SET format = 999');
    const { code, stderr } = await runCli(['coordinator', '--database-url', database.url, '--port', '0']);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/format 999, written by a newer Cadastre/)]);
  });
});

describe.each(['Postgres', 'the embedded database'])('a transaction on %s', (kind) => {
  let opened;
  beforeEach(async () => {
    opened = await Database.open({ databaseUrl: kind === 'Postgres' ? database.url : undefined, data: folder });
    await opened.query('DROP TABLE IF EXISTS numbers');
    await opened.query('CREATE TABLE numbers (n integer PRIMARY KEY)');
  });
  afterEach(() => opened.close());
  const INSERT = { name: 'insert', text: 'INSERT INTO numbers VALUES ($1)' };
  const insert = (...numbers) =>
    opened.transaction(async (sql) => {
      await sql.query('SELECT 1');
      for (const number of numbers) sql.send(INSERT, [number]);
    });

  it('fails whole, with the first cause, if a statement that nobody waited for fails', async () => {
    await expect(insert(1, 1, 2)).rejects.toThrow(DataError);
    await insert(3, 4);
    expect(await opened.query('SELECT n FROM numbers ORDER BY n')).toEqual([{ n: 3 }, { n: 4 }]);
  });

  it('stops preparing statements once a session has lost one, as behind an old pooler', async () => {
    await insert(1);
    await opened.query('DEALLOCATE ALL');
    await expect(insert(2)).rejects.toMatchObject({ code: 'unavailable' });
    await insert(2);
    expect(await opened.query('SELECT FROM pg_prepared_statements')).toEqual([]);
  });
});

describe('two coordinators on one database', () => {
  it('give a reader both a slow commit and a fast one that overlaps it', async () => {
    const [one, two] = await Promise.all([onPostgres('coordinator'), onPostgres('coordinator')]);
    await database.query(`
      CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NULL; END';
      CREATE TRIGGER stall AFTER INSERT ON changes FOR EACH ROW WHEN (NEW.urn = 'urn:li:tag:slow') EXECUTE FUNCTION stall()`);
    const gate = new pg.Client(database.url);
    await gate.connect();
    await gate.query('SELECT pg_advisory_lock(7)');
    const waiters = (count) =>
      eventually(async () => {
        expect(
          await database.query(
            `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`,
          ),
        ).toHaveLength(count);
      });

    const start = (await two.get('/sync/head')).body.sequence;
    const reading = (async () => {
      const urns = [];
      while (urns.length < 4)
        urns.push(
          ...(await two.get(`/sync/delta?after=${start + urns.length}&wait=30`)).body.changes.map(({ urn }) => urn),
        );
      return urns;
    })();
    const slow = one.write(tag('slow'));
    await waiters(1);
    const fast = two.write(tag('fast'));
    await waiters(2);
    await gate.end();
    await Promise.all([slow, fast]);
    expect(await reading).toEqual(['slow', 'slow', 'fast', 'fast'].map((name) => `urn:li:tag:${name}`));
    expect(await database.query(`SELECT FROM changes WHERE kind = 'model'`)).toHaveLength(1);
  });
});

describe('a coordinator', () => {
  it('keeps a request that the database refuses from failing its group, and answers 503 in an outage', async () => {
    const server = await onPostgres('coordinator');
    await database.query(`ALTER TABLE changes ADD CONSTRAINT picky CHECK (urn <> 'urn:li:tag:t7')`);
    const replies = await Promise.all(
      Array.from({ length: 20 }, (_, at) => server.post('/api/v1/proposals', [tag(`t${at}`)])),
    );
    expect(replies.map(({ status }) => status)).toEqual(replies.map((_, at) => (at === 7 ? 422 : 200)));
    const { body } = await server.post('/api/v1/proposals?atomic=false', [tag('t7'), tag('neighbour')]);
    expect(body.results).toMatchObject([{ error: expect.stringContaining('picky') }, { status: 'applied' }]);

    await database.query('ALTER TABLE log_head RENAME TO away');
    expect([
      (await server.post('/api/v1/proposals', [tag('later')])).status,
      (await server.get('/ready')).status,
    ]).toEqual([503, 503]);
    await database.query('ALTER TABLE away RENAME TO log_head');
    await server.write(tag('later'));
    expect(await problemsOf(server)).toEqual([]);
  });

  it('outlives any number of connections that Postgres ends', async () => {
    const server = await onPostgres('coordinator');
    const statuses = new Set();
    let ending = true;
    const writers = [0, 1, 2, 3, 4, 5].map(async (writer) => {
      for (let at = 0; ending; at++) {
        statuses.add((await server.post('/api/v1/proposals', [tag(`w${writer}`, String(at))])).status);
        statuses.add((await server.get('/sync/head')).status);
      }
    });
    const ours = `application_name = 'cadastre' AND datname = current_database()`;
    for (let round = 0; round < 150; round++)
      await database.query(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE ${ours}`);
    ending = false;
    await Promise.all(writers);
    statuses.delete(200);
    expect([...statuses]).toEqual([503]);
    await eventually(async () => expect(await problemsOf(server)).toEqual([]));
  });

  it('trims by itself under --retention', async () => {
    const server = await onPostgres('coordinator', '--retention', '1s');
    await server.write(tag('a', 'one'), tag('a', 'two'));
    const version = async (number) =>
      (await server.get(`/api/v1/entities/urn:li:tag:a/aspects/tagProperties?version=${number}`)).status;
    await eventually(async () => expect([await version(1), await version(2)]).toEqual([404, 200]));
  });
});

describe('verify', () => {
  it('names a current aspect that is stale or missing, and a gap in the log', async () => {
    const server = await onPostgres('serve');
    const { sequence } = await server.write(tag('a', 'one'), tag('a', 'two'), tag('b'));
    expect((await runCli(['verify', '--server', server.url])).code).toBe(0);
    await database.query(`
      UPDATE aspects SET sequence = sequence - 1 WHERE urn = 'urn:li:tag:a' AND aspect_name = 'tagProperties';
      DELETE FROM aspects WHERE urn = 'urn:li:tag:b' AND aspect_name = 'tagProperties'`);
    const { code, stdout } = await runCli(['verify', '--server', server.url]);
    expect(code).toBe(1);
    expect(stdout).toContain(
      `urn:li:tag:a tagProperties holds change ${sequence - 3}, but the log says ${sequence - 2}`,
    );
    expect(stdout).toContain('urn:li:tag:b tagProperties is missing');
    await database.query('DELETE FROM changes WHERE sequence = 5');
    expect(await problemsOf(server)).toContain('log: change 5 is missing');
  });

  it('names a record of who stated what that the log does not bear out', async () => {
    const server = await onPostgres('coordinator');
    const names = ['actor', 'kind', 'cut'];
    await server.write(...names.map((name) => tag(name, name, { systemMetadata: { runId: 'load' } })));
    const patch = { changeType: 'PATCH', aspect: { json: [{ op: 'add', path: '/description', value: 'Mine.' }] } };
    await server.post(
      '/api/v1/proposals?edit=true',
      names.map((name) => ({ ...tag(name), ...patch })),
    );
    expect(await problemsOf(server)).toEqual([]);
    await database.query(`
      UPDATE changes SET sources = replace(sources, 'anonymous', 'mallory') WHERE urn = 'urn:li:tag:actor';
      UPDATE changes SET sources = replace(sources, 'pipeline', 'edit') WHERE urn = 'urn:li:tag:kind';
      UPDATE changes SET sources = left(sources, 40) WHERE urn = 'urn:li:tag:cut'`);
    expect([...new Set((await problemsOf(server)).map((problem) => problem.replace(/ \d+/g, '')))].sort()).toEqual([
      'sources: those of change, of urn:li:tag:actor tagProperties, cite change, which the log has otherwise',
      'sources: those of change, of urn:li:tag:cut tagProperties, cannot be read',
      'sources: those of change, of urn:li:tag:kind tagProperties, cite change, which the log has otherwise',
    ]);
  });
});

describe('moving from the embedded database to Postgres', () => {
  it('keeps history, versions, runs and search results, and takes only a whole log into an empty database', async () => {
    const from = await start('serve', '--demo');
    await from.post('/api/v1/trim', { before: 700 });
    await from.write(tag('moved', 'one'), tag('moved', 'two'));
    const file = join(folder, 'log.jsonl');
    const { stdout: log } = await runCli(['export', '--server', from.url]);
    const importing = (text) => (writeFileSync(file, text), runCli(['import', file, '--database-url', database.url]));
    const lines = log.trimEnd().split('\n');

    expect((await importing(lines.slice(0, -1).join('\n'))).stderr).toMatch(/log.jsonl:\d+: .*cut short/);
    expect((await importing(lines.toSpliced(-5, 1).join('\n'))).stderr).toMatch(/does not follow/);
    expect((await importing(log.replace('"version":2', '"version":3'))).stderr).toMatch(/format 3 is from a newer/);
    expect((await importing(log)).code).toBe(0);
    expect((await importing(log)).stderr).toMatch(/holds a log already/);

    const to = await onPostgres('serve');
    expect((await to.get('/api/v1/export')).text).toBe(log);
    expect([await problemsOf(to), await problemsOf(to, 'replica')]).toEqual([[], []]);
    for (const path of [
      '/api/v1/entities/urn:li:tag:moved/history',
      '/api/v1/search?q=orders&limit=100',
      '/api/v1/export?current',
      '/api/v1/runs/nightly-2026-12-22',
    ]) {
      await eventually(async () => expect((await to.get(path)).body).toEqual((await from.get(path)).body));
    }
  });
});

describe("DataHub's client", () => {
  it('ingests an export of the present, then lists, shows and rolls back that run', async () => {
    const [from, to] = await Promise.all([start('serve', '--demo'), onPostgres('serve')]);
    const present = async (server) => {
      const proposals = (await server.get('/api/v1/export?current')).body.filter(
        ({ entityType }) => !entityType.startsWith('dataHub'),
      );
      return proposals.map(({ entityUrn, aspectName }) => `${entityUrn} ${aspectName}`);
    };
    const empty = await present(to);
    // The client knows neither Druid tables nor their aspect.
    const exported = (await from.get('/api/v1/export?current')).body.filter(
      ({ entityType }) => entityType !== 'druidTable',
    );
    const options = { server: to.url, files: { 'present.json': JSON.stringify(exported) } };
    await datahubIngest({ run_id: 'moving-in', source: { type: 'file', config: { path: 'present.json' } } }, options);
    expect(await present(to)).toEqual(
      expect.arrayContaining(exported.map(({ entityUrn, aspectName }) => `${entityUrn} ${aspectName}`)),
    );

    expect((await datahub(['ingest', 'list-runs'], options)).stdout).toContain('moving-in');
    expect((await datahub(['ingest', 'show', '--run-id', 'moving-in'], options)).stdout).toContain('urn:li:');
    await datahub(['ingest', 'rollback', '--run-id', 'moving-in', '--force'], options);
    expect(await present(to)).toEqual(empty);
  });
});
