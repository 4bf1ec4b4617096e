import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { parse } from 'yaml';
import { startKafka, type KafkaPorts, type LocalKafka } from '../../scripts/services/kafka.js';
import { datahubIngest } from '../support/datahub.js';
import { smokeTest } from '../support/image.js';
import { jsonRecord, kafkaClient, kafkaSink, untilReady, type Server } from '../support/kafka.js';
import { startScript } from '../support/npm-script.js';
import { createDatabase, type TestDatabase } from '../support/postgres.js';
import { datasetUrn, eventually, mcp, ROOT, runCli, scratchFolder, startServer } from '../support/server.js';

describe('docker-compose.yml, as plain processes', () => {
  const { services } = parse(readFileSync(join(ROOT, 'docker-compose.yml'), 'utf8'), { merge: true });
  const scratch = scratchFolder();
  const servers: Record<string, Server> = {};
  /** What stands here for each name, port and volume of the containers. */
  const standIns: [string | RegExp, string][] = [[/^\/auth/, join(scratch, 'auth')]];
  const here = (text: string) => standIns.reduce((result, [theirs, ours]) => result.replace(theirs, ours), text);
  let kafka: LocalKafka;
  let database: TestDatabase;

  /** The image makes a property of each variable. Only addresses and the folder are replaced. */
  function kafkaProperties({ plain, extra, controller }: KafkaPorts): Record<string, string> {
    const ports = { 19092: plain, 9092: extra, 9093: controller };
    const { KAFKA_LOG_DIRS: folder, ...variables } = services.kafka.environment;
    expect(services.kafka.volumes).toEqual([`kafka:${folder}`]);
    return Object.fromEntries(
      Object.entries<string>(variables).map(([name, value]) => [
        name.replace('KAFKA_', '').toLowerCase().replaceAll('_', '.'),
        value.replace(/(kafka|127\.0\.0\.1)?:(\d{4,5})/g, (_all, _host, port) => `127.0.0.1:${ports[port]}`),
      ]),
    );
  }

  async function up(name: string): Promise<void> {
    const { command, environment } = services[name];
    const env = Object.fromEntries(Object.entries<string>(environment).map(([key, value]) => [key, here(value)]));
    servers[name] = await startServer(command, { env });
    standIns.push([`http://${name}:8080`, servers[name].url]);
  }

  beforeAll(async () => {
    [kafka, database] = await Promise.all([startKafka({ properties: kafkaProperties }), createDatabase()]);
    standIns.push(['kafka:19092', kafka.hosts], [/^postgres:\/\/cadastre:.*@postgres:5432\/cadastre$/, database.url]);
    expect(await runCli(services.credentials.command.map(here))).toMatchObject({ code: 0 });
    await up('coordinator');
    await untilReady(servers.coordinator);
    await Promise.all([up('broker-1'), up('broker-2')]);
    await untilReady(...Object.values(servers));
  }, 240_000);
  afterAll(async () => {
    await Promise.all(Object.values(servers).map((server) => server.stop()));
    await Promise.all([kafka.stop(), database.drop()]);
    rmSync(scratch, { recursive: true, force: true });
  });

  it('publishes ports on loopback only', () => {
    const ports = Object.values<{ ports?: string[] }>(services).flatMap((service) => service.ports ?? []);
    expect(ports).toContain('127.0.0.1:9092:9092');
    expect(ports.filter((port) => !port.startsWith('127.0.0.1:'))).toEqual([]);
  });

  it("passes the workflow's smoke test, which fails for a token that may not write", async () => {
    const brokers = [servers['broker-1'].url, servers['broker-2'].url];
    const as = (name: string) => ({ CADASTRE_TOKEN: readFileSync(here(`/auth/${name}.token`), 'utf8').trim() });
    expect(await smokeTest(brokers, as('admin'))).toContain('Each of 2 brokers');
    await expect(smokeTest(brokers, as('broker'))).rejects.toThrow('refused a write');
  });

  it("takes DataHub's Kafka sink, which has no token, with access control on", async () => {
    const urn = datasetUrn('compose.orders');
    const files = { 'records.json': JSON.stringify([mcp(urn, 'datasetProperties', { description: 'From the host' })]) };
    const sink = kafkaSink(`127.0.0.1:${kafka.ports.extra}`, servers['broker-1']);
    await datahubIngest({ source: { type: 'file', config: { path: 'records.json' } }, sink }, { files });

    const admin = { authorization: `Bearer ${readFileSync(here('/auth/admin.token'), 'utf8').trim()}` };
    for (const broker of [servers['broker-1'], servers['broker-2']]) {
      await eventually(async () =>
        expect((await broker.get('/api/v1/search?q=host', admin)).body.results).toContainEqual(
          expect.objectContaining({ urn }),
        ),
      );
      expect((await broker.get('/api/v1/search?q=host')).status).toBe(401);
    }
    const { changes } = (await servers.coordinator.get(`/api/v1/changes?urn=${encodeURIComponent(urn)}`, admin)).body;
    expect(changes[0].actor).toBe('urn:li:corpuser:kafka');
  });

  it('parks a record that the Kafka principal may no longer write', async () => {
    const file = parse(readFileSync(here('/auth/auth.yml'), 'utf8'));
    writeFileSync(
      here('/auth/auth.yml'),
      JSON.stringify({ ...file, principals: { ...file.principals, kafka: { roles: [] } } }),
    );
    const admin = { authorization: `Bearer ${readFileSync(here('/auth/admin.token'), 'utf8').trim()}` };
    await eventually(async () => {
      await kafkaClient(kafka.hosts).produce([jsonRecord(mcp(datasetUrn('compose.refused'), 'status', {}))]);
      const { rejections } = (await servers.coordinator.get('/api/v1/rejections', admin)).body;
      expect(rejections[0]).toMatchObject({ source: 'kafka', reason: expect.stringContaining('kafka lacks WRITE') });
    });
  });
});

it('npm run cluster starts a coordinator and two brokers that follow Kafka, and stops them', async () => {
  const { printed, stop } = await startScript('cluster');
  try {
    const urn = datasetUrn('cluster.orders');
    await kafkaClient(printed.CADASTRE_KAFKA).produce([jsonRecord(mcp(urn, 'status', { removed: false }))]);
    for (const broker of [printed.BROKER_1, printed.BROKER_2]) {
      const read = async (path: string) => (await fetch(broker + path)).text();
      await eventually(async () =>
        expect(await read('/metrics')).toMatch(/^cadastre_replica_changes_total\{way="kafka"\} [1-9]/m),
      );
      await eventually(async () =>
        expect(await read(`/api/v1/entities/${encodeURIComponent(urn)}`)).toContain('"removed":false'),
      );
    }
  } finally {
    await stop();
  }
}, 240_000);
