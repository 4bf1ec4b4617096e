import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { decode, FAILED_MCP_SCHEMA, frame, MCL_SCHEMA } from '#protocols/kafka/avro';
import { datahubIngest, python } from '../support/datahub.js';
import { startCluster } from '../support/kafka-cluster.js';
import {
  aspectsOf,
  FAILED,
  jsonRecord,
  kafkaSink,
  metric,
  PROPOSALS,
  TIMESERIES,
  untilReady,
  VERSIONED,
} from '../support/kafka.js';
import { createDatabase } from '../support/postgres.js';
import { schemaOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, ROOT, runCli, startServer } from '../support/server.js';
import { metricsOf, released } from '../support/surface.js';

let cluster: Awaited<ReturnType<typeof startCluster>>;
beforeAll(async () => void (cluster = await startCluster()), 240_000);
afterAll(() => cluster.stop());

const described = (urn: string, description: string) => mcp(urn, 'datasetProperties', { description });
const descriptionAt = async (server, urn: string) => (await aspectsOf(server, urn))?.datasetProperties?.description;
const untilRelayed = () =>
  eventually(async () => expect(await metric(cluster.coordinators[0], 'cadastre_kafka_relay_lag')).toBe(0));
const byWay = (way: string) =>
  Promise.all(cluster.brokers.map((broker) => metric(broker, `cadastre_replica_changes_total{way="${way}"}`)));

/** A broker that cannot reach its coordinator answers from its replica alone. */
async function expectBrokersToHold(urns: readonly string[]): Promise<void> {
  for (const urn of urns) {
    const path = `/api/v1/entities/${encodeURIComponent(urn)}`;
    const stored = await cluster.coordinators[0].get(path);
    for (const broker of cluster.brokers) {
      await eventually(async () => {
        const { status, body, headers } = await broker.get(path);
        expect([status, body, headers.get('cadastre-behind')]).toEqual([stored.status, stored.body, 'unknown']);
      });
    }
  }
}

it('creates its topics with four partitions', async () => {
  const { topics } = await cluster.client.withAdmin((admin) =>
    admin.fetchTopicMetadata({ topics: [PROPOSALS, VERSIONED, TIMESERIES, FAILED] }),
  );
  expect(topics.map(({ partitions }) => partitions.length)).toEqual([4, 4, 4, 4]);
});

describe("DataHub's clients", () => {
  /** What the client says about its own run, which differs each time. */
  const RUN_REPORT = /^urn:li:dataHub(ExecutionRequest|IngestionSource):/;
  const files = ['03-shop-database', '05-warehouse', '06-pipelines', '08-statistics'];
  const records = files.flatMap((name) => JSON.parse(readFileSync(join(ROOT, `examples/demo/${name}.json`), 'utf8')));

  it('get the same result from the Kafka sink as from the REST sink', async () => {
    const database = await createDatabase();
    const byRest = await startServer(['coordinator', '--database-url', database.url]);
    try {
      const source = { type: 'file', config: { path: 'records.json' } };
      const options = { files: { 'records.json': JSON.stringify(records) } };
      await Promise.all([
        datahubIngest({ source, sink: kafkaSink(cluster.kafka.hosts, cluster.brokers[0]) }, options),
        datahubIngest({ source, sink: { type: 'datahub-rest', config: { server: byRest.url } } }, options),
      ]);
      const stateOf = (changes) =>
        Object.fromEntries(
          changes
            .filter(({ urn }) => !RUN_REPORT.test(urn))
            .map(({ urn, aspectName, value }) => [`${urn} ${aspectName} ${value?.timestampMillis}`, value]),
        );
      const expected = stateOf((await byRest.get('/api/v1/changes?limit=1000')).body.changes);
      expect(Object.keys(expected).length).toBeGreaterThan(300);
      await eventually(async () => expect(stateOf(await cluster.changes())).toEqual(expected));
    } finally {
      await byRest.stop();
      await database.drop();
    }
  });

  it('decode every MCL with the Kafka source of the actions framework', async () => {
    const urn = datasetUrn('actions.表');
    await cluster.coordinators[0].write(described(urn, 'before'), described(urn, '之后 😀'));
    await cluster.coordinators[1].write(mcp(urn, 'datasetProperties', undefined, { changeType: 'DELETE' }));
    await untilRelayed();
    const count = (await cluster.client.readAll(VERSIONED)).length + (await cluster.client.readAll(TIMESERIES)).length;

    const env = {
      KAFKA: cluster.kafka.hosts,
      REGISTRY: `${cluster.brokers[1].url}/schema-registry/api/`,
      COUNT: String(count),
    };
    const script = readFileSync(join(ROOT, 'test/support/python/read_changes.py'), 'utf8');
    const { stdout } = await python(script, { client: 'datahub-actions', env });
    const events = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));

    const nameOf = (urn: string, aspect: string) => `${urn} ${aspect}`;
    const logged = (await cluster.changes()).filter(({ kind }) => kind !== 'model');
    expect(new Set(events.map((event) => nameOf(event.entityUrn, event.aspectName)))).toEqual(
      new Set(logged.map((change) => nameOf(change.urn, change.aspectName))),
    );
    const textOf = (aspect) => aspect && JSON.parse(aspect.value).description;
    const history = events.filter(
      ({ entityUrn, aspectName }) => entityUrn === urn && aspectName === 'datasetProperties',
    );
    expect(history.map((event) => [event.changeType, textOf(event.previousAspectValue), textOf(event.aspect)])).toEqual(
      [
        ['UPSERT', undefined, 'before'],
        ['UPSERT', 'before', '之后 😀'],
        ['DELETE', '之后 😀', undefined],
      ],
    );
  });

  it('get the events for a dropped column, a tag and an owner, by Kafka and by polling', async () => {
    const [urn, tag, owner] = [datasetUrn('events.表'), 'urn:li:tag:pii', 'urn:li:corpuser:ana'];
    const column = `urn:li:schemaField:(${urn},邮箱)`;
    await cluster.coordinators[0].write(schemaOf(urn, { 邮箱: 'text' }));
    await cluster.coordinators[1].write(
      schemaOf(urn, {}),
      mcp(urn, 'globalTags', { tags: [{ tag }] }),
      mcp(urn, 'ownership', { owners: [{ owner, type: 'DATAOWNER' }] }),
    );
    const expected = [
      { category: 'LIFECYCLE', operation: 'CREATE' },
      { category: 'TECHNICAL_SCHEMA', operation: 'ADD', modifier: column },
      { category: 'TECHNICAL_SCHEMA', operation: 'REMOVE', modifier: column, parameters: { fieldPath: '邮箱' } },
      { category: 'TAG', operation: 'ADD', modifier: tag, parameters: { tagUrn: tag } },
      { category: 'OWNERSHIP', operation: 'ADD', modifier: owner, parameters: { ownerType: 'DATAOWNER' } },
    ].map((event) => ({ type: 'EntityChangeEvent_v1', event }));

    const env = { KAFKA: cluster.kafka.hosts, URN: urn, COUNT: String(expected.length) };
    const script = readFileSync(join(ROOT, 'test/support/python/read_events.py'), 'utf8');
    const { stdout } = await python(script, { client: 'datahub-actions', server: cluster.coordinators[0].url, env });
    const got = (way: string) =>
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
        .filter((line) => line.way === way);
    expect(got('kafka')).toMatchObject(expected);
    expect(got('poll').map(({ event }) => event)).toEqual(got('kafka').map(({ event }) => event));
    expect(got('poll-mcl')).toMatchObject([{ type: 'MetadataChangeLogEvent_v1', event: { aspectName: 'datasetKey' } }]);
  });
});

it('brings every change to brokers that are cut off from the coordinators, deletes included', async () => {
  const [kept, trimmed, gone] = ['kept', 'trimmed', 'gone'].map((name) => datasetUrn(`cutoff.${name}`));
  await untilRelayed();
  await cluster.withBrokersCutOff(async () => {
    const [before, pulled, { length: logged }] = [await byWay('kafka'), await byWay('pull'), await cluster.changes()];
    await cluster.client.produce([kept, trimmed, gone].map((urn) => jsonRecord(described(urn, 'marooned'))));
    for (const urn of [kept, trimmed, gone])
      await eventually(async () => expect(await descriptionAt(cluster.coordinators[0], urn)).toBe('marooned'));
    await cluster.coordinators[1].write(
      mcp(kept, 'datasetProfile', { timestampMillis: 1000, rowCount: 7 }),
      mcp(trimmed, 'datasetProperties', undefined, { changeType: 'DELETE' }),
      mcp(gone, 'datasetKey', undefined, { changeType: 'DELETE' }),
    );

    const added = (await cluster.changes()).length - logged;
    await eventually(async () => expect(await byWay('kafka')).toEqual(before.map((count) => count + added)));
    expect(await byWay('pull')).toEqual(pulled);
    await expectBrokersToHold([kept, trimmed, gone]);
    for (const broker of cluster.brokers) {
      expect(await aspectsOf(broker, gone)).toBeUndefined();
      expect((await broker.get('/api/v1/search?q=marooned')).body.results).toMatchObject([{ urn: kept }]);
    }
  });
});

it('parks each bad record with its offset and reason, and lands every good one whatever its key', async () => {
  const [binaryKey, noKey, last] = ['binary-key', 'no-key', 'last'].map((name) => datasetUrn(`bad.${name}`));
  const noise = createHash('sha512').update('noise').digest();
  const { id } = (await cluster.brokers[0].get(`/schema-registry/api/subjects/${PROPOSALS}-value/versions/latest`))
    .body;
  const messages = [
    { value: noise },
    jsonRecord(described(binaryKey, 'landed'), { key: Buffer.from([0xff, 0, 0xfe]) }),
    { key: last, value: null },
    { value: frame(987654, Buffer.from('abc')) },
    { value: frame(id, noise) },
    jsonRecord(described(noKey, 'landed'), { key: null }),
    jsonRecord(mcp(last, 'ownership', { owners: [{ owner: 'urn:li:corpuser:a', type: 'OWNER' }] })),
    jsonRecord({ ...described(last, 'refused'), headers: { 'If-Version-Match': '41' } }),
    jsonRecord(described(last, 'landed')),
  ];
  const first = await cluster.client.produce(messages.map((message) => ({ ...message, partition: 2 })));
  const reasons = [
    [0, /neither Confluent-framed Avro nor JSON/],
    [2, /tombstone/],
    [3, /unknown schema id 987654/],
    [4, /not Avro of schema id/],
    [6, /owners\[0\]\.type/],
    [7, /If-Version-Match|version/i],
  ] as const;

  for (const urn of [last, noKey, binaryKey])
    await eventually(async () => expect(await descriptionAt(cluster.brokers[0], urn)).toBe('landed'));
  const { rejections } = (await cluster.brokers[0].get('/api/v1/rejections')).body;
  expect(rejections.reverse()).toMatchObject(
    reasons.map(([index, reason]) => ({
      topic: PROPOSALS,
      partition: 2,
      offset: String(first + index),
      reason: expect.stringMatching(reason),
    })),
  );
  const { stdout } = await runCli(['rejections', '--server', cluster.brokers[1].url]);
  expect(stdout).toMatch(new RegExp(`offset ${first + 3}\\s+unknown schema id`));

  await eventually(async () => expect(await cluster.client.readAll(FAILED)).toHaveLength(reasons.length));
  const parked = Object.fromEntries(
    (await cluster.client.readAll(FAILED)).map(({ headers, value }) => [
      Number(headers['cadastre-offset']) - first,
      decode(FAILED_MCP_SCHEMA, value.subarray(5)).value,
    ]),
  );
  for (const [index, reason] of reasons) expect(parked[index].error).toMatch(reason);
  expect(parked[0].metadataChangeProposal).toMatchObject({
    entityType: 'unknown',
    aspect: { value: noise.toString('latin1') },
  });
  expect(parked[6].metadataChangeProposal).toMatchObject({
    entityUrn: last,
    aspect: { value: expect.stringContaining('OWNER') },
  });
});

describe('faults in mid-load', () => {
  const viaKafka = Array.from({ length: 12 }, (_, index) => datasetUrn(`load.kafka${index}`));
  const viaRest = [0, 1].map((index) => datasetUrn(`load.rest${index}`));
  /** How many values, counting from 0, have been acknowledged for each URN. */
  const sent = new Map([...viaKafka, ...viaRest].map((urn) => [urn, 0]));
  const countOf = (urn: string) => sent.get(urn) ?? 0;
  let loading = true;
  let load: Promise<unknown>;

  /** Sends a step again until it is acknowledged. That is harmless, as a value equal to the stored one is not logged. */
  async function keepSending(urns: string[], send: (proposals: { entityUrn: string }[]) => Promise<unknown>) {
    for (let step = 0; loading || step > countOf(urns[0]); await sleep(100)) {
      const acknowledged = await send(urns.map((urn) => described(urn, String(countOf(urn))))).then(
        () => true,
        () => false,
      );
      step = countOf(urns[0]) + 1;
      if (acknowledged) for (const urn of urns) sent.set(urn, step);
    }
  }

  /** Waits until values that are not sent yet have come all the way to a server. */
  async function untilFlowing(urns: string[], server = cluster.brokers[1]): Promise<void> {
    const targets = urns.map((urn) => [urn, countOf(urn) + 2] as const);
    for (const [urn, target] of targets)
      await eventually(async () => expect(Number(await descriptionAt(server, urn))).toBeGreaterThan(target));
  }

  beforeAll(async () => {
    load = Promise.all([
      keepSending(viaKafka, (proposals) => cluster.client.produce(proposals.map((proposal) => jsonRecord(proposal)))),
      ...viaRest.map((urn, index) =>
        keepSending([urn], (proposals) => cluster.coordinators[index].write(...proposals)),
      ),
    ]);
    await untilFlowing([...sent.keys()]);
  });
  afterAll(() => ((loading = false), load));

  it('kill -9 of the relaying coordinator hands its partitions and the relay to the other', async () => {
    const leading = 'cadastre_kafka_relay_leading{outbox="kafka-changes"}';
    const leases = await Promise.all(cluster.coordinators.map((coordinator) => metric(coordinator, leading)));
    expect([...leases].sort()).toEqual([0, 1]);
    const [leader, other] = [leases.indexOf(1), leases.indexOf(0)].map((index) => cluster.coordinators[index]);
    await cluster.crash(leader, async () => {
      await untilFlowing(viaKafka, other);
      await eventually(async () => expect(await metric(other, leading)).toBe(1));
    });
    await untilReady(leader);
  });

  it('a frozen coordinator that is evicted, then wakes with records in hand, applies none of them', async () => {
    const [frozen, other] = cluster.coordinators;
    const consumed = `cadastre_kafka_consumed_total{topic="${PROPOSALS}"}`;
    for (const each of [frozen, other]) {
      const before = await eventually(() => metric(each, consumed));
      await eventually(async () => expect(await metric(each, consumed)).toBeGreaterThan(before));
    }
    process.kill(frozen.pid, 'SIGSTOP');
    await untilFlowing(viaKafka, other).finally(() => process.kill(frozen.pid, 'SIGCONT'));
    await untilFlowing([...sent.keys()]);
  });

  it('kill -9 of a broker costs it only a catch-up', async () => {
    await cluster.crash(cluster.brokers[0], () => untilFlowing(viaKafka));
    await untilFlowing([...sent.keys()], cluster.brokers[0]);
  });

  it('a restart of Kafka fails /ready meanwhile, and stops no write by REST', async () => {
    await cluster.kafka.restart(async () => {
      await eventually(async () => expect((await cluster.coordinators[0].get('/ready')).status).toBe(503));
      await eventually(async () => expect((await cluster.brokers[0].get('/ready')).status).toBe(503));
      await untilFlowing(viaRest);
    });
    await untilFlowing([...sent.keys()]);
  });

  it('a crash of Postgres makes the intake wait', async () => {
    await cluster.postgres.restart(() =>
      eventually(async () =>
        expect((await cluster.coordinators[0].get('/ready')).body.checks['kafka-intake']).not.toBe('ok'),
      ),
    );
    await untilFlowing([...sent.keys()]);
    await untilReady(...cluster.coordinators, ...cluster.brokers);
  });

  it('lost nothing, applied nothing twice and kept the order of each URN', async () => {
    loading = false;
    await load;
    for (const [urn, count] of sent)
      await eventually(async () => expect(await descriptionAt(cluster.coordinators[0], urn)).toBe(String(count - 1)));
    const changes = (await cluster.changes()).filter(({ aspectName }) => aspectName === 'datasetProperties');
    for (const [urn, count] of sent) {
      const logged = changes.filter((change) => change.urn === urn).map(({ value }) => Number(value?.description));
      expect(logged).toEqual([...Array(count).keys()]);
    }
    const { rejections } = (await cluster.coordinators[0].get('/api/v1/rejections')).body;
    expect(rejections.filter(({ urn }) => sent.has(urn))).toEqual([]);
  });

  it('published every change, in order for each URN, and both brokers equal the database', async () => {
    await untilRelayed();
    const [changes, records] = [await cluster.changes(), await cluster.client.readAll(VERSIONED)];
    for (const urn of sent.keys()) {
      const published = records
        .filter(({ key }) => String(key) === urn)
        .map(({ headers }) => Number(headers['cadastre-sequence']));
      expect([...new Set(published)]).toEqual(
        changes.filter((change) => change.urn === urn).map(({ sequence }) => sequence),
      );
    }
    await cluster.withBrokersCutOff(() => expectBrokersToHold([...sent.keys()]));
  });
});

it('gets an 8 MB aspect, changed twice, to the brokers, and later changes flow', async () => {
  const [large, later] = [datasetUrn('large.aspect'), datasetUrn('large.later')];
  const withFiller = (description: string) =>
    mcp(large, 'datasetProperties', { description, externalUrl: `https://example.com/${'x'.repeat(8_000_000)}` });
  for (const description of ['first', 'second', 'third']) await cluster.coordinators[0].write(withFiller(description));
  await cluster.client.produce([jsonRecord(described(later, 'after the large one'))]);
  await eventually(async () => expect(await descriptionAt(cluster.coordinators[0], later)).toBe('after the large one'));

  // No read reaches a broker before this, since a read would make it fetch what it lacks.
  const { head } = (await cluster.coordinators[0].get('/api/v1/changes?limit=0')).body;
  for (const broker of cluster.brokers)
    await eventually(async () => expect(await metric(broker, 'cadastre_replica_sequence')).toBe(head));
  await cluster.withBrokersCutOff(() => expectBrokersToHold([large, later]));

  await untilRelayed();
  const marked = (await cluster.client.readAll(VERSIONED)).filter(
    ({ headers }) => String(headers['cadastre-values-omitted']) === 'too-large',
  );
  expect(marked).toHaveLength(3);
  const mcl = decode(MCL_SCHEMA, marked[2].value.subarray(5)).value;
  expect(mcl).toMatchObject({ entityUrn: large, aspectName: 'datasetProperties', systemMetadata: { version: '3' } });
  expect(mcl.aspect).toBeUndefined();
});

it('a coordinator has the Kafka metrics of release 0.1.0', async () => {
  const { kafka } = released('surface.json').metrics;
  expect(await metricsOf(cluster.coordinators[0])).toEqual(expect.arrayContaining(kafka));
});
