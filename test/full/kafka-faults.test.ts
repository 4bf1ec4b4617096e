import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { startGuardedKafka } from '../support/guarded-kafka.js';
import { kafkaClient, metric, untilReady, VERSIONED } from '../support/kafka.js';
import { startIssuer } from '../support/oidc-issuer.js';
import { createDatabase, query } from '../support/postgres.js';
import { datasetUrn, eventually, mcp, ROOT, runCli, scratchFolder, startServer } from '../support/server.js';

const scratch = scratchFolder();
const databases = [];
const servers = [];
let issuer, kafka, client;

beforeAll(async () => {
  issuer = await startIssuer();
  kafka = await startGuardedKafka(issuer.url);
  client = kafkaClient(kafka.hosts);
}, 240_000);
afterEach(async () => {
  kafka.link.mend();
  await Promise.all(servers.splice(0).map(async (server) => (await server.kill(), server.stop())));
});
afterAll(async () => {
  await Promise.all([kafka.stop(), ...databases.map((database) => database.drop())]);
  issuer.stop();
  rmSync(scratch, { recursive: true, force: true });
});

async function newDatabase() {
  databases.push(await createDatabase());
  return databases.at(-1);
}

async function start(...args) {
  const server = await startServer(args.flat());
  servers.push(server);
  return server;
}

const coordinator = (database, ...flags) =>
  start('coordinator', '--database-url', database.url, '--kafka-partitions', '1', ...flags);
const described = (name, description) => mcp(datasetUrn(name), 'datasetProperties', { description });
const untilRelayed = (server, timeoutMs = undefined) =>
  eventually(async () => expect(await metric(server, 'cadastre_kafka_relay_lag')).toBe(0), timeoutMs);

describe('a log that goes back', () => {
  const epochs = async () => [
    ...new Set((await client.readAll(VERSIONED)).map(({ headers }) => Number(headers['cadastre-epoch']))),
  ];
  const publish = async (server, description) => {
    await eventually(() => server.write(described('restored', description)));
    await untilRelayed(server);
  };

  it('begins an epoch, running or restarted, so the example consumer skips nothing; an import need not resend', async () => {
    const database = await newDatabase();
    const name = new URL(database.url).pathname.slice(1);
    const admin = (sql) => query(new URL('postgres', database.url).href, sql);
    const restore = async () => {
      await admin(`DROP DATABASE ${name} WITH (FORCE)`);
      await admin(`CREATE DATABASE ${name} TEMPLATE ${name}_backup`);
    };
    let server = await coordinator(database, '--kafka', kafka.hosts);
    await publish(server, 'kept');
    await server.stop();
    await admin(`CREATE DATABASE ${name}_backup TEMPLATE ${name}`);

    server = await coordinator(database, '--kafka', kafka.hosts);
    await publish(server, 'lost');
    expect(await epochs()).toHaveLength(1);
    await restore();
    await publish(server, 'while running');
    await server.stop();
    await restore();
    server = await coordinator(database, '--kafka', kafka.hosts);
    await publish(server, 'after a restart');
    expect(server.output.stderr).toContain('a new epoch begins');
    await admin(`DROP DATABASE ${name}_backup`);

    const [file, imported] = [join(scratch, 'log.jsonl'), await newDatabase()];
    expect(await runCli(['export', file, '--server', server.url])).toMatchObject({ code: 0 });
    await server.stop();
    const { length: sent } = await client.readAll(VERSIONED);
    expect(await runCli(['import', file, '--database-url', imported.url, '--no-kafka-resend'])).toMatchObject({
      code: 0,
    });
    server = await coordinator(imported, '--kafka', kafka.hosts);
    await publish(server, 'imported');
    expect(await client.readAll(VERSIONED)).toHaveLength(sent + 1);
    expect(await epochs()).toHaveLength(3);

    const env = { ...process.env, CADASTRE_KAFKA: kafka.hosts, CADASTRE_SERVER: server.url };
    const consumer = spawn(process.execPath, ['examples/kafka/consume.js'], { cwd: ROOT, env });
    const exited = once(consumer, 'exit');
    let output = '';
    consumer.stdout.setEncoding('utf8').on('data', (text) => (output += text));
    await eventually(() => expect(output).toContain('imported')).finally(() => consumer.kill('SIGKILL'));
    await exited;
    expect([...output.matchAll(/"value":\{"description":"(.*?)"/g)].map(([, text]) => text)).toEqual([
      'kept',
      'lost',
      'while running',
      'after a restart',
      'imported',
    ]);
  }, 240_000);
});
