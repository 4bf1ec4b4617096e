import { chownSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import pg from 'pg';
import { Database, HeadWatch, LogTransaction, long } from '#storage/postgres';
import { MIGRATIONS } from '../../libs/storage/postgres/migrate.js';
import { startPgBouncer } from '../../scripts/services/pgbouncer.js';
import { startPostgres } from '../../scripts/services/postgres.js';
import { findProgram, runToEnd } from '../../scripts/services/prerequisite.js';
import { query } from '../support/postgres.js';
import { eventually, mcp, ROOT, runCli, scratchFolder, startServer } from '../support/server.js';

const folder = scratchFolder();
const cleanUps = [];
let postgres;
const asAdmin = (sql) => query(postgres.url, sql);
beforeAll(async () => (postgres = await startPostgres()));
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});
afterAll(async () => {
  await postgres.stop();
  rmSync(folder, { recursive: true });
});

async function newDatabase(name) {
  await asAdmin(`CREATE DATABASE ${name}`);
  return new URL(name, postgres.url).href;
}
async function coordinator(url) {
  const server = await startServer(['coordinator', '--database-url', url]);
  cleanUps.push(() => server.stop());
  return server;
}
async function open(databaseUrl, databaseTimeout = undefined) {
  const database = await Database.open({ databaseUrl, data: '', databaseTimeout });
  cleanUps.push(() => database.close());
  return database;
}
const tag = (name, value = name) => mcp(`urn:li:tag:${name}`, 'tagProperties', { name: value });
const LOG = join(ROOT, 'test/fixtures/format-1/log.jsonl.gz');

describe('behind PgBouncer in transaction mode', () => {
  async function pooled(name) {
    const bouncer = await startPgBouncer(await newDatabase(name), 4);
    cleanUps.push(() => bouncer.stop());
    return bouncer;
  }

  it('two coordinators start together, share writes without an error, and start again', async () => {
    const bouncer = await pooled('pooled');
    const [one, two] = await Promise.all([coordinator(bouncer.url), coordinator(bouncer.url)]);
    expect(await query(bouncer.url, 'SELECT FROM migrations')).toHaveLength(MIGRATIONS.length);
    await Promise.all(
      [one, two, one, two].map(async (server, writer) => {
        for (let n = 0; n < 25; n++) {
          const { sequence } = await server.write(tag(`w${writer}`, String(n)));
          expect((await server.get('/sync/head')).body.sequence).toBeGreaterThanOrEqual(sequence);
        }
      }),
    );
    await one.kill();
    const again = await coordinator(bouncer.url);
    const waiting = two.get(`/sync/delta?after=${(await two.get('/sync/head')).body.sequence}&wait=30`);
    await again.write(tag('news'));
    expect((await waiting).body.changes).toMatchObject([{ urn: 'urn:li:tag:news' }, { urn: 'urn:li:tag:news' }]);
    expect([one, two, again].flatMap(({ output }) => output.stderr.match(/"level":"error".*/g) ?? [])).toEqual([]);

    await bouncer.restart();
    await eventually(() => two.write(tag('later')));
    expect((await two.post('/api/v1/purge', { urn: 'urn:li:tag:w0' })).status).toBe(200);
    expect((await again.post('/api/v1/verify/log')).body.problems).toEqual([]);
  });

  it('migrations wait for their lock, however long, and leave none behind', async () => {
    const { url } = await pooled('locked');
    const holder = new pg.Client(new URL('locked', postgres.url).href);
    await holder.connect();
    cleanUps.push(() => holder.end());
    await holder.query(`BEGIN; SELECT pg_advisory_xact_lock(${0x0cada57e})`);
    const locks = () => asAdmin(`SELECT FROM pg_locks WHERE locktype = 'advisory'`);
    const opening = Promise.all([open(url, 1000), open(url, 1000)]);
    await eventually(async () => expect(await locks()).toHaveLength(3));
    await holder.query('SELECT pg_sleep(2.5); COMMIT');
    await opening;
    expect([await locks(), await query(url, 'SELECT FROM migrations')]).toEqual([[], MIGRATIONS.map(() => ({}))]);
  });

  it('the head is polled, and no session is left listening or with a prepared statement', async () => {
    const { url } = await pooled('polled');
    const database = await open(url);
    const watch = new HeadWatch(database);
    cleanUps.push(() => watch.close());
    const change = { kind: 'trim', actor: 'urn:li:corpuser:a', value: '{}' };
    await LogTransaction.run(database, async (log) => log.appendControl(change));
    await watch.wait(0, 3_600_000);
    expect(watch.announced).toBe(1);
    const leftovers = long('SELECT FROM pg_listening_channels() UNION ALL SELECT FROM pg_prepared_statements');
    for (let session = 0; session < 8; session++) expect(await database.query(leftovers)).toEqual([]);
  });
});

describe("a schema of Cadastre's own", () => {
  it("holds all its tables, beside another program's and another catalog's", async () => {
    const url = await newDatabase('shared');
    await query(
      url,
      `CREATE TABLE changes (theirs int); CREATE TABLE migrations (theirs int);
       CREATE ROLE catalog LOGIN; CREATE SCHEMA catalog AUTHORIZATION catalog; ALTER ROLE catalog SET search_path = catalog;
       CREATE SCHEMA second`,
    );
    const second = `${url}?options=-c%20search_path%3Dsecond`;
    expect(await runCli(['import', LOG, '--database-url', second])).toMatchObject({ code: 0 });
    const server = await coordinator(url.replace('cadastre@', 'catalog@'));
    await server.write(tag('own'), tag('gone'));
    expect((await server.post('/api/v1/purge', { urn: 'urn:li:tag:gone' })).status).toBe(200);
    expect((await server.post('/api/v1/verify/log')).body.problems).toEqual([]);
    const tables = (schema) => query(url, 'SELECT tablename FROM pg_tables WHERE schemaname = $1 ORDER BY 1', [schema]);
    expect(await tables('public')).toHaveLength(2);
    expect(await tables('catalog')).toEqual(await tables('second'));
    const own = (schema) => query(url, `SELECT FROM ${schema}.aspects WHERE urn = 'urn:li:tag:own'`);
    expect([(await own('catalog')).length, (await own('second')).length]).toEqual([2, 0]);
    await expect(open(`${url}?options=-c%20search_path%3Dmissing`)).rejects.toThrow(
      "no schema on this user's search_path",
    );
  });
});

it('a bad URL ends a command with one line that has no password', async () => {
  const { code, stderr } = await runCli(['coordinator', '--database-url', postgres.url.replace('@', ':hunter%@')]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^cadastre: the database URL has a % .*\n$/)]);
  expect(stderr).not.toContain('hunter');
});

describe('sslmode', () => {
  const [ca, otherCa] = ['ca', 'other'].map((name) => join(folder, `${name}.crt`));
  const urlOf = (user, host, parameters) =>
    `postgres://${user}@${host}:${new URL(postgres.url).port}/postgres?${parameters.replace('OTHER', otherCa).replace('CA', ca)}`;
  async function outcome(url) {
    try {
      const [{ ssl }] = await (await open(url)).query('SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()');
      return ssl ? 'TLS' : 'plain';
    } catch (error) {
      return error.message;
    }
  }

  it('falls back or refuses on a server without TLS', async () => {
    expect(await outcome(`${postgres.url}?sslmode=prefer`)).toBe('plain');
    expect(await outcome(`${postgres.url}?sslmode=require`)).toContain('does not support SSL');
    expect(await outcome(postgres.url.replace('cadastre@', 'nobody@'))).toBe(
      'cannot open the database: role "nobody" does not exist',
    );
  });

  describe('with a private CA', () => {
    beforeAll(async () => {
      const certify = (name, subject, ...rest) =>
        runToEnd(
          findProgram('openssl', 'OpenSSL'),
          `req -x509 -newkey rsa:2048 -nodes -days 2 -keyout ${name}.key -out ${name}.crt -subj /CN=${subject}`
            .split(' ')
            .concat(rest),
          { cwd: folder },
        );
      await certify('ca', 'ours');
      await certify('other', 'theirs');
      await certify('server', 'db', '-CA', 'ca.crt', '-CAkey', 'ca.key', '-addext', 'subjectAltName=IP:127.0.0.1');
      const { uid, gid } = statSync(postgres.folder);
      for (const name of ['server.crt', 'server.key']) {
        writeFileSync(join(postgres.folder, name), readFileSync(join(folder, name)), { mode: 0o600 });
        chownSync(join(postgres.folder, name), uid, gid);
      }
      const rules = ['hostssl all tls_only', 'hostnossl all plain_only', 'host all cadastre'];
      writeFileSync(join(postgres.folder, 'pg_hba.conf'), rules.map((rule) => `${rule} 127.0.0.1/32 trust\n`).join(''));
      await asAdmin('CREATE ROLE tls_only LOGIN SUPERUSER; CREATE ROLE plain_only LOGIN SUPERUSER');
      await asAdmin('ALTER SYSTEM SET ssl = on');
      await postgres.restart();
    });

    // The certificate is for 127.0.0.1, not for localhost.
    it.each([
      ['cadastre', '127.0.0.1', '', /^TLS$/],
      ['cadastre', '127.0.0.1', 'sslmode=disable', /^plain$/],
      ['tls_only', '127.0.0.1', 'sslmode=disable', /no encryption|SSL off/],
      ['cadastre', '127.0.0.1', 'sslmode=allow', /^plain$/],
      ['tls_only', '127.0.0.1', 'sslmode=allow', /^TLS$/],
      ['cadastre', '127.0.0.1', 'sslmode=prefer', /^TLS$/],
      ['plain_only', '127.0.0.1', 'sslmode=prefer', /^plain$/],
      ['cadastre', '127.0.0.1', 'sslmode=prefer&sslrootcert=OTHER', /^plain$/],
      ['cadastre', 'localhost', 'sslmode=require', /^TLS$/],
      ['plain_only', '127.0.0.1', 'sslmode=require', /no pg_hba.conf entry/],
      ['cadastre', 'localhost', 'sslmode=require&sslrootcert=CA', /^TLS$/],
      ['cadastre', '127.0.0.1', 'sslmode=require&sslrootcert=OTHER', /certificate/],
      ['cadastre', 'localhost', 'sslmode=verify-ca&sslrootcert=CA', /^TLS$/],
      ['cadastre', '127.0.0.1', 'sslmode=verify-ca&sslrootcert=OTHER', /certificate/],
      ['cadastre', '127.0.0.1', 'sslmode=verify-full&sslrootcert=CA', /^TLS$/],
      ['cadastre', 'localhost', 'sslmode=verify-full&sslrootcert=CA', /does not match/],
      ['cadastre', '127.0.0.1', 'sslmode=verify-full', /certificate/],
    ])('%s@%s?%s gives %s', async (user, host, parameters, expected) => {
      expect(await outcome(urlOf(user, host, parameters))).toMatch(expected);
    });

    it.each(['require', 'allow'])('%s holds for an import and for the listening connection', async (mode) => {
      await newDatabase(`tls_${mode}`);
      const url = urlOf('tls_only', '127.0.0.1', `sslmode=${mode}`).replace('/postgres?', `/tls_${mode}?`);
      expect(await runCli(['import', LOG, '--database-url', url])).toMatchObject({ code: 0, stderr: '' });
      const database = await open(url);
      const watch = new HeadWatch(database);
      cleanUps.push(() => watch.close());
      await eventually(async () => {
        await database.query(`NOTIFY cadastre_head, '999999'`);
        expect(watch.announced).toBe(999999);
      });
    });
  });
});
