import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { decode, encode, frame, MCL_SCHEMA, MCP_SCHEMA } from '#protocols/kafka/avro';
import { runToEnd } from '../../scripts/services/prerequisite.js';
import { copyBlankDatabase } from '../support/blank-database.js';
import { cuttableLink } from '../support/cuttable-link.js';
import { python } from '../support/datahub.js';
import { aspectsOf, jsonRecord, kafkaClient, PROPOSALS, untilReady, VERSIONED, type Server } from '../support/kafka.js';
import { emitLineage, expectEmitted } from '../support/openlineage.js';
import { createDatabase, type TestDatabase } from '../support/postgres.js';
import { startSecureKafka } from '../support/secure-kafka.js';
import { datasetUrn, eventually, mcp, ROOT, scratchFolder, startServer } from '../support/server.js';

const TOPIC_RESOURCE = 2;
const scratch = scratchFolder();
let kafka: Awaited<ReturnType<typeof startSecureKafka>>;
let client: ReturnType<typeof kafkaClient>;
let database: TestDatabase;
let server: Server;

/** The coordinator of this file reaches Kafka over TLS with SASL throughout. */
async function start(mechanism = 'scram-sha-512'): Promise<void> {
  const flags = ['--database-url', database.url, '--kafka-partitions', '1', ...kafka.secureFlags(mechanism)];
  server = await startServer(['coordinator', ...flags]);
  await untilReady(server);
}

beforeAll(async () => {
  [kafka, database] = await Promise.all([startSecureKafka(scratch), createDatabase()]);
  client = kafkaClient(kafka.hosts);
  await start();
}, 240_000);
afterAll(async () => {
  await server.stop();
  await Promise.all([kafka.stop(), database.drop()]);
  rmSync(scratch, { recursive: true, force: true });
});

const count = (length: number) => [...Array(length).keys()];
const numbered = (name: string, length: number, padding = '') =>
  count(length).map((n) => jsonRecord(mcp(datasetUrn(name), 'datasetProperties', { description: `${n} ${padding}` })));

async function expectLogged(name: string, length: number, at = server): Promise<void> {
  const query = `limit=1000&aspect=datasetProperties&urn=${encodeURIComponent(datasetUrn(name))}`;
  await eventually(async () => {
    const { changes } = (await at.get(`/api/v1/changes?${query}`)).body;
    expect(changes.map(({ value }) => parseInt(value.description))).toEqual(count(length));
  });
}

async function configure(topic: string, name: string, value: string): Promise<void> {
  await client.withAdmin(async (admin) => {
    const resource = { type: TOPIC_RESOURCE, name: topic };
    await admin.alterConfigs({ validateOnly: false, resources: [{ ...resource, configEntries: [{ name, value }] }] });
    await eventually(async () => {
      const { resources } = await admin.describeConfigs({
        includeSynonyms: false,
        resources: [{ ...resource, configNames: [name] }],
      });
      expect(resources[0].configEntries[0].configValue).toBe(value);
    });
  });
}

describe("what DataHub's Kafka emitter writes", () => {
  beforeAll(async () => {
    const env = { KAFKA: kafka.hosts, REGISTRY: `${server.url}/schema-registry/api/` };
    await python(readFileSync(join(ROOT, 'test/support/python/emit_compressed.py'), 'utf8'), { env });
  });

  it.each(['gzip', 'snappy', 'lz4', 'zstd'])('is read from %s batches', (codec) =>
    expectLogged(`librdkafka.${codec}`, 200),
  );

  it("is read from the legacy topic, with the writer's own schema", async () => {
    await eventually(async () => expect(await aspectsOf(server, datasetUrn('legacy'))).toBeDefined());
    expect(await aspectsOf(server, datasetUrn('legacy'))).toMatchObject({
      status: { removed: false },
      schemaMetadata: {
        platformSchema: { 'com.linkedin.schema.MySqlDDL': { tableSchema: 'CREATE TABLE legacy' } },
        fields: [{ fieldPath: '金额', type: { type: { 'com.linkedin.schema.NumberType': {} } } }],
      },
    });
    expect((await server.get('/api/v1/changes?runId=legacy-run')).text).toContain('"version":4611686018427387905');
  });
});

it.each(['snappy', 'lz4', 'zstd'])("reads %s as Kafka's Java code frames it", async (codec) => {
  await configure(PROPOSALS, 'compression.type', codec);
  await client.produce(numbered(`java.${codec}`, 200, 'padding '.repeat(100)));
  await expectLogged(`java.${codec}`, 200);
});

it('works with the example producer and consumer', async () => {
  const env = { ...process.env, CADASTRE_KAFKA: kafka.hosts, CADASTRE_SERVER: server.url };
  for (const description of ['Draft', 'Final'])
    await runToEnd(process.execPath, ['examples/kafka/produce.js', 'shop.example', description], { cwd: ROOT, env });

  const consumer = spawn(process.execPath, ['examples/kafka/consume.js'], { cwd: ROOT, env });
  const exited = once(consumer, 'exit');
  let output = '';
  consumer.stdout.setEncoding('utf8').on('data', (text) => (output += text));
  try {
    const change = '"changeType":"UPSERT","value":{"description":"Final"},"previousValue":{"description":"Draft"}}';
    await eventually(() => expect(output.slice(-2000)).toContain(change));
  } finally {
    consumer.kill('SIGINT');
  }
  expect(await exited).toEqual([0, null]);
});

it("abridges a change that is over the topic's own size limit, and publishes its neighbours whole", async () => {
  await configure(VERSIONED, 'max.message.bytes', '20000');
  const urn = datasetUrn('tight');
  const sized = (aspect: string, size: number) => mcp(urn, aspect, { description: 'x'.repeat(size) });
  await server.write(
    sized('datasetProperties', 10),
    sized('datasetProperties', 30_000),
    sized('editableDatasetProperties', 12_000),
  );
  await eventually(async () => {
    const records = (await client.readAll(VERSIONED)).filter(({ key }) => String(key) === urn);
    const mcls = records.map(({ value }) => decode(MCL_SCHEMA, value.subarray(5)).value);
    expect(
      mcls
        .filter(({ aspectName }) => /Properties$/.test(aspectName))
        .map(({ aspect, headers }) => aspect?.value.length ?? headers),
    ).toEqual([28, { 'cadastre-values-omitted': 'too-large' }, 12_018]);
  });
});

describe('its place in a topic', () => {
  async function recreateTopic(): Promise<void> {
    await client.withAdmin(async (admin) => {
      await admin.deleteTopics({ topics: [PROPOSALS] });
      await admin.createTopics({ topics: [{ topic: PROPOSALS, numPartitions: 1 }], waitForLeaders: false });
      await eventually(async () => expect(await admin.fetchTopicOffsets(PROPOSALS)).toMatchObject([{ high: '0' }]));
    });
  }

  it("survives a clean stop and a reset of the group's offsets: nothing is applied twice", async () => {
    await client.produce(numbered('before', 5));
    await expectLogged('before', 5);
    expect(await server.stop()).toBe(0);
    // Kafka allows this only for a group that has no members, so the coordinator has left it.
    await client.withAdmin((admin) =>
      admin.resetOffsets({ groupId: 'cadastre-intake', topic: PROPOSALS, earliest: true }),
    );

    await start('plain');
    await client.produce(numbered('after', 1));
    await expectLogged('after', 1);
    await expectLogged('before', 5);
  });

  it('is given up when the topic is re-created under it', async () => {
    await recreateTopic();
    await eventually(() => client.produce(numbered('shorter', 3)));
    await expectLogged('shorter', 3);
    expect(server.output.stderr).toContain('the topic has been re-created');
  });

  it('is given up when, meanwhile, a re-created topic has grown past it', async () => {
    await server.stop();
    await recreateTopic();
    await eventually(() => client.produce(numbered('longer', 10)));
    await start();
    await expectLogged('longer', 10);
  });
});

describe('another catalog, on the embedded database, with topics, a group and a schema registry of its own', () => {
  const topics = ['snapshot', 'failed', 'versioned', 'timeseries', 'proposal'].flatMap((kind) => [
    `--kafka-${kind}-topic`,
    `other.${kind}`,
  ]);
  let registry: Server;
  let link: Awaited<ReturnType<typeof cuttableLink>>;
  let other: Server;
  let otherArgs: string[];

  beforeAll(async () => {
    registry = await startServer(['coordinator', ...topics]);
    link = await cuttableLink(registry.url);
    const flags = [
      '--kafka',
      kafka.hosts,
      '--kafka-group',
      'other',
      '--schema-registry',
      `${link.url}/schema-registry/api/`,
    ];
    await client.withAdmin((admin) =>
      admin.createTopics({ topics: [{ topic: 'other.proposal', numPartitions: 2 }], waitForLeaders: false }),
    );
    const backlog = { value: frame(424242, Buffer.from('of another registry')), partition: 0 };
    await eventually(() => client.produce([backlog, backlog], 'other.proposal'));
    otherArgs = ['serve', '--data', join(scratch, 'other'), '--kafka-start', 'latest', ...topics, ...flags];
    copyBlankDatabase(ROOT, join(scratch, 'other'));
    other = await startServer(otherArgs);
    await untilReady(other);
  });
  afterAll(async () => {
    await Promise.all([other.stop(), registry.stop()]);
    link.close();
  });

  it('labels its MCLs with the ids of that registry, and sends clients there', async () => {
    await eventually(async () => expect(await client.readAll('other.versioned')).not.toEqual([]));
    const [record] = await client.readAll('other.versioned');
    const { body } = await registry.get(`/schema-registry/api/schemas/ids/${record.value.readUInt32BE(1)}`);
    expect(body.schema).toBe(MCL_SCHEMA.text);
    expect((await other.get('/schema-registry/api/subjects')).status).toBe(421);
  });

  it('waits out an outage of the registry, and rejects only an id that it lacks', async () => {
    const { body } = await registry.post('/schema-registry/api/subjects/other.proposal-value/versions', {
      schema: MCP_SCHEMA.text,
    });
    const aspect = { value: '{"description":"0"}', contentType: 'application/json' };
    const avro = encode(MCP_SCHEMA, { ...mcp(datasetUrn('remote'), 'datasetProperties', {}), aspect });
    link.cut();
    await client.produce(
      [999, body.id].map((id) => ({ key: 'same', value: frame(id, avro) })),
      'other.proposal',
    );
    // The intake may also have restarted once before, while its new topics had no leader.
    await eventually(() => expect(other.output.stderr).toMatch(/cannot be reached.*kafka-intake has stopped/));
    link.mend();

    await expectLogged('remote', 1, other);
    expect((await other.get('/api/v1/rejections')).body.rejections).toMatchObject([
      { reason: expect.stringContaining('unknown schema id 999') },
    ]);
  });

  it('has skipped the backlog with --kafka-start latest, and skips nothing at its next start', async () => {
    expect(other.output.stderr).toContain('skipped the backlog');
    await other.stop();
    for (const partition of [0, 1]) {
      const records = numbered(`stopped.${partition}`, 2).map((record) => ({ ...record, partition }));
      await client.produce(records, 'other.proposal');
    }
    other = await startServer(otherArgs);
    await expectLogged('stopped.0', 2, other);
    await expectLogged('stopped.1', 2, other);
    expect((await other.get('/api/v1/rejections')).text).not.toContain('424242');
  });
});

it('is not ready with a wrong password, says why, and never prints it', async () => {
  const refused = await startServer([
    'coordinator',
    '--database-url',
    database.url,
    ...kafka.secureFlags('plain', 'wrong-horse'),
  ]);
  try {
    await eventually(async () =>
      expect((await refused.get('/ready')).body.checks['kafka-intake']).toMatch(/Authentication failed/i),
    );
    expect(refused.output.stderr).not.toContain('wrong-horse');
  } finally {
    expect(await refused.stop()).toBe(0);
  }
});

it('takes what openlineage-python writes, and stores the rejection of a bad event without its record', async () => {
  const topic = 'lineage';
  const flags = ['--database-url', database.url, '--kafka', kafka.hosts, '--kafka-partitions', '1'];
  const reader = await startServer(['coordinator', ...flags, '--kafka-openlineage-topic', topic]);
  try {
    await eventually(() => client.withAdmin((admin) => admin.fetchTopicOffsets(topic)));
    await client.produce(
      [{ value: 'not JSON' }, { value: '{"eventTime":"soon","producer":"a","password":"hunter2"}' }],
      topic,
    );
    const runId = await emitLineage({ type: 'kafka', topic, config: { 'bootstrap.servers': kafka.hosts } });
    await eventually(() => expectEmitted(reader, runId));

    const { rejections } = (await reader.get('/api/v1/rejections?limit=2')).body;
    expect(rejections).toMatchObject([
      { reason: expect.stringMatching(/^eventTime: /), topic, offset: '1' },
      { reason: expect.stringMatching(/^the record is not JSON/), topic, offset: '0' },
    ]);
    const kept = await database.query(`SELECT raw, proposal FROM rejections WHERE id = ${rejections[0].id}`);
    expect(kept).toEqual([{ raw: null, proposal: null }]);
  } finally {
    expect(await reader.stop()).toBe(0);
  }
});
