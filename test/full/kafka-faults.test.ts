import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import kafkajs from 'kafkajs';
import pg from 'pg';
import { PRODUCER } from '../../dist/libs/server/kafka-client/kafkajs.js';
import { startGuardedKafka } from '../support/guarded-kafka.js';
import { aspectsOf, jsonRecord, kafkaClient, metric, untilReady, VERSIONED } from '../support/kafka.js';
import { CLIENT_SECRET, startIssuer } from '../support/oidc-issuer.js';
import { createDatabase, query } from '../support/postgres.js';
import { PASSWORD } from '../support/secure-kafka.js';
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

/** Flags that give a catalog topics and groups of its own. */
const own = (name, kinds = ['proposal', 'snapshot', 'failed', 'versioned', 'timeseries']) => [
  ...kinds.flatMap((kind) => [`--kafka-${kind}-topic`, `${name}.${kind}`]),
  ...['--kafka-group', name],
];
const untilDescribed = (server, name, timeoutMs = undefined) =>
  eventually(
    async () => expect(await aspectsOf(server, datasetUrn(name))).toHaveProperty('datasetProperties'),
    timeoutMs,
  );
const proposal = (name, description = name) => jsonRecord(described(name, description));
const checksOf = async (server) => (await server.get('/ready')).body.checks;

describe('intake', () => {
  const topic = 'intake.proposal';
  let database, server;
  beforeAll(async () => {
    database = await newDatabase();
    server = await startServer([
      'coordinator',
      '--database-url',
      database.url,
      '--kafka-partitions',
      '1',
      '--kafka',
      kafka.linkHosts,
      ...own('intake'),
    ]);
    await untilReady(server);
  });
  afterAll(() => server.stop());

  it('rejects a batch that inflates past the limit, stores only the start of any record, and goes on', async () => {
    const producer = client.kafka.producer(PRODUCER);
    await producer.connect();
    const send = (...messages) => producer.send({ topic, messages, compression: kafkajs.CompressionTypes.GZIP });
    await send(...Array(65).fill({ value: Buffer.alloc(2 ** 20) }));
    await send(
      jsonRecord(mcp(datasetUrn('long'), 'status', { removed: '表'.repeat(100_000) })),
      proposal('after.bomb'),
    );
    await producer.disconnect();

    await untilDescribed(server, 'after.bomb');
    const [bomb, long] = await database.query(
      'SELECT reason, octet_length(raw) AS raw, octet_length(proposal) AS text FROM rejections ORDER BY id',
    );
    expect(bomb).toMatchObject({
      reason: 'the batch of offsets 0 to 64 is over the limit of 64 MiB once decompressed',
      raw: 65_536,
    });
    expect([long.raw, Math.ceil(long.text / 4) * 4]).toEqual([65_536, 65_536]);
    await eventually(async () =>
      expect(
        (await client.readAll('intake.failed')).map(({ headers }) => String(headers['cadastre-truncated'])),
      ).toEqual(['true', 'true']),
    );
  });

  it('applies no record of aborted transactions that overlap', async () => {
    const producers = ['outer', 'inner'].map((transactionalId) =>
      client.kafka.producer({ ...PRODUCER, transactionalId, maxInFlightRequests: 1, retry: { retries: 20 } }),
    );
    const begin = async (producer, name) => {
      await producer.connect();
      const transaction = await producer.transaction();
      await transaction.send({ topic, messages: [proposal(name)] });
      return transaction;
    };
    const outer = await begin(producers[0], 'outer');
    await (await begin(producers[1], 'inner')).abort();
    await (await begin(producers[1], 'committed')).commit();
    await outer.abort();
    await Promise.all(producers.map((producer) => producer.disconnect()));

    await untilDescribed(server, 'committed');
    expect([await aspectsOf(server, datasetUrn('outer')), await aspectsOf(server, datasetUrn('inner'))]).toEqual([
      undefined,
      undefined,
    ]);
  });

  it('logs the offsets that retention takes while it runs', async () => {
    // While it waits for this lock with one record in hand, it fetches no more.
    const lock = new pg.Client(database.url);
    await lock.connect();
    await lock.query('BEGIN; SELECT FROM log_head FOR UPDATE');
    const held = await client.produce([proposal('held')], topic);
    await eventually(async () =>
      expect(
        await database.query(
          `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`,
        ),
      ).not.toEqual([]),
    );
    await client.produce(
      ['gone1', 'gone2', 'retained'].map((name) => proposal(name)),
      topic,
    );
    await client.withAdmin(async (admin) => {
      // kafkajs deletes only from a topic that it has looked up.
      await admin.fetchTopicOffsets(topic);
      await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: String(held + 3) }] });
    });
    await lock.end();

    await untilDescribed(server, 'retained');
    expect(server.output.stderr).toContain(`Kafka deleted offsets ${held + 1} to ${held + 2} before they were read`);
  });
});

it('advances with two coordinators on a link that takes longer for one record than a lease or a session lasts', async () => {
  const database = await newDatabase();
  const pair = await Promise.all([0, 1].map(() => coordinator(database, '--kafka', kafka.linkHosts, ...own('slow'))));
  await untilReady(...pair);
  kafka.link.slow(300_000);
  await pair[0].write(described('slow.out', 'x'.repeat(4_000_000)));
  await client.produce([{ value: 'x'.repeat(4_000_000) }], 'slow.proposal');
  await client.produce([proposal('slow.in')], 'slow.proposal');

  await untilDescribed(pair[0], 'slow.in', 90_000);
  await untilRelayed(pair[0], 90_000);
  const sequences = (await client.readAll('slow.versioned')).map(({ headers }) => Number(headers['cadastre-sequence']));
  const { changes } = (await pair[0].get('/api/v1/changes?limit=1000')).body;
  expect(sequences).toEqual(changes.filter(({ kind }) => kind === 'aspect').map(({ sequence }) => sequence));
}, 240_000);

describe('with ACLs', () => {
  const { AclResourceTypes: RESOURCE, AclOperationTypes: OPERATION, ResourcePatternTypes: PATTERN } = kafkajs;
  const allow = (user, operation, resource, ...names) =>
    client.withAdmin((admin) =>
      admin.createAcls({
        acl: names.map((name) => ({
          ...{ principal: `User:${user}`, host: '*', permissionType: kafkajs.AclPermissionTypes.ALLOW },
          ...{ operation: OPERATION[operation], resourceType: RESOURCE[resource], resourceName: name },
          resourcePatternType: name.endsWith('-') ? PATTERN.PREFIXED : PATTERN.LITERAL,
        })),
      }),
    );
  const oauth = (id, secret = CLIENT_SECRET) => [
    ...['--kafka', kafka.saslHosts, '--kafka-sasl', 'oauthbearer', '--kafka-oauth-token-url', `${issuer.url}/token`],
    ...[
      '--kafka-username',
      id,
      '--kafka-password',
      secret,
      '--kafka-oauth-scope',
      'kafka',
      '--kafka-oauth-extensions',
      'pool=a',
    ],
  ];

  it('names what is forbidden, runs the rest, and needs only what the manual lists; a broker signs in by OAUTHBEARER', async () => {
    const changeTopics = ['acl.versioned', 'acl.timeseries'];
    await allow('limited', 'CREATE', 'TOPIC', 'acl.proposal', ...changeTopics);
    await allow('limited', 'READ', 'TOPIC', 'acl.proposal');
    const plain = [
      '--kafka',
      kafka.saslHosts,
      '--kafka-sasl',
      'plain',
      '--kafka-username',
      'limited',
      '--kafka-password',
      PASSWORD,
    ];
    const database = await newDatabase();
    const server = await coordinator(database, ...plain, ...own('acl'));
    const reports = (checks) => eventually(async () => expect(await checksOf(server)).toMatchObject(checks));
    await reports({ 'kafka-intake': "Kafka's ACLs do not allow Read on group acl-intake" });
    await allow('limited', 'READ', 'GROUP', 'acl-intake');
    await allow('limited', 'DESCRIBE', 'TOPIC', ...changeTopics);
    await server.write(described('acl.rest', 'by REST'));
    await reports({ 'kafka-relay': "Kafka's ACLs do not allow Write on topic acl.versioned" });
    await allow('limited', 'WRITE', 'TOPIC', ...changeTopics);

    await client.produce([proposal('acl.first'), { value: 'bad' }], 'acl.proposal');
    await untilDescribed(server, 'acl.first');
    await untilRelayed(server);
    await reports({
      'kafka-intake': expect.stringContaining("topic acl.snapshot cannot be created: Kafka's ACLs do not allow Create"),
      'kafka-rejections': expect.stringContaining(
        "topic acl.failed cannot be created: Kafka's ACLs do not allow Create",
      ),
      'kafka-relay': 'ok',
    });

    await allow('limited', 'READ', 'TOPIC', 'acl.snapshot');
    await allow('limited', 'WRITE', 'TOPIC', 'acl.failed');
    await allow('limited', 'CREATE', 'TOPIC', 'acl.snapshot', 'acl.failed');
    await untilReady(server);
    await eventually(async () => expect(await client.readAll('acl.failed')).toHaveLength(1));

    // Each change of the lease's owner makes the relay read the topics.
    const publishAfterHandover = async (name) => {
      await database.query(
        `UPDATE relays SET owner = 'other', leased_until = now() + '3 s' WHERE name = 'kafka-changes'`,
      );
      await eventually(async () =>
        expect(await metric(server, 'cadastre_kafka_relay_leading{outbox="kafka-changes"}')).toBe(0),
      );
      await server.write(described(name, name));
      await untilRelayed(server);
      return String((await client.readAll('acl.versioned')).at(-1).headers['cadastre-epoch']);
    };
    const epoch = await publishAfterHandover('acl.unread');
    expect(server.output.stderr).toMatch(
      /do not allow Read on topic acl.versioned.*cannot tell whether the log was restored/,
    );
    await allow('limited', 'READ', 'TOPIC', ...changeTopics);
    await allow('reader', 'READ', 'TOPIC', ...changeTopics);
    await allow('reader', 'READ', 'GROUP', 'acl-broker-');
    const broker = await start(
      'broker',
      '--coordinator',
      server.url,
      oauth('reader'),
      own('acl', ['versioned', 'timeseries']),
    );
    await untilReady(broker);
    expect(await publishAfterHandover('acl.read')).toBe(epoch);
    await eventually(async () =>
      expect(await metric(broker, 'cadastre_replica_changes_total{way="kafka"}')).toBeGreaterThan(0),
    );
  }, 240_000);

  it('is not ready with a wrong client secret, says why, and never prints it', async () => {
    const server = await coordinator(await newDatabase(), ...oauth('reader', 'wrong-horse'));
    await eventually(async () => expect((await checksOf(server))['kafka-intake']).toContain('401 invalid_client'));
    expect(server.output.stderr).not.toContain('wrong-horse');
  });
});
