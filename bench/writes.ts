import assert from 'node:assert/strict';
import kafkajs from 'kafkajs';
import { startKafka } from '../scripts/services/kafka.js';
import { ASPECTS_A_DATASET, aspects, mcpOf, SYSTEM_METADATA } from './catalog.js';
import { metricOf, Rig, sendAll, until, type Running } from './rig.js';
import { secondsOf } from './timing.js';

export type Figures = Record<string, number>;

const BATCH_PATH = '/aspects?action=ingestProposalBatch';
const SINGLE_PATH = '/aspects?action=ingestProposal';
const PROPOSAL_TOPIC = 'MetadataChangeProposal_v1';

/** The catalog as the run of that night sends it. */
export function batchBodies(count: number, night = 1): Buffer[] {
  const systemMetadata = { ...SYSTEM_METADATA, runId: `bench-2026_01_0${night}-00_00_00` };
  return Array.from(aspects(count, 100), (group) => {
    const proposals = group.map((aspect) => ({ ...mcpOf(aspect), systemMetadata }));
    return Buffer.from(JSON.stringify({ proposals, async: 'true' }));
  });
}

export function sendBatches(server: Running, bodies: readonly Buffer[]): Promise<void> {
  return sendAll(server, BATCH_PATH, bodies, 15);
}

export async function headOf(server: Running): Promise<number> {
  return (await server.call<{ sequence: number }>('/sync/head')).sequence;
}

/** Each dataset logs its key beside its aspects. */
const changesFor = (count: number): number => count + count / ASPECTS_A_DATASET;

/** Ingests the catalog, checks that all of it was logged, and gives proposals a second. */
export async function ingestRate(coordinator: Running, bodies: readonly Buffer[], count: number): Promise<number> {
  const before = await headOf(coordinator);
  const seconds = await secondsOf(() => sendBatches(coordinator, bodies));
  assert.equal((await headOf(coordinator)) - before, changesFor(count));
  return count / seconds;
}

export async function unchangedRate(coordinator: Running, bodies: readonly Buffer[], count: number): Promise<number> {
  const before = await headOf(coordinator);
  const seconds = await secondsOf(() => sendBatches(coordinator, bodies));
  assert.equal(await headOf(coordinator), before);
  return count / seconds;
}

export function measureSingles(count: number): Promise<Figures> {
  return Rig.with(async (rig) => {
    const bodies = [...aspects(count, 100)]
      .flat()
      .map((aspect) => Buffer.from(JSON.stringify({ proposal: mcpOf(aspect), async: 'false' })));
    const rateOf = async (server: Running): Promise<number> =>
      count / (await secondsOf(() => sendAll(server, SINGLE_PATH, bodies, 64)));
    const echoRate = await rateOf(await rig.node('bench/echo-server.js'));
    const coordinator = await rig.cadastre('coordinator', '--database-url', await rig.database());
    const singleRate = await rateOf(coordinator);
    assert.ok((await headOf(coordinator)) > changesFor(count));
    return { echoRate, singleRate };
  });
}

export async function measureKafka(count: number): Promise<Figures> {
  return { kafkaRate: await kafkaRate(count), kafkaWithoutEventsRate: await kafkaRate(count, '--no-kafka-events') };
}

/** From the first committed record until the last change is published, so that joining the consumer group is not counted. */
function kafkaRate(count: number, ...flags: string[]): Promise<number> {
  return Rig.with(async (rig) => {
    const kafka = await startKafka();
    rig.atEnd(() => kafka.stop());
    await fillTopic(kafka.hosts, count);
    const coordinator = await rig.cadastre(
      'coordinator',
      '--database-url',
      await rig.database(),
      '--kafka',
      kafka.hosts,
      ...flags,
    );
    const consumed = (): Promise<number> => metricOf(coordinator, 'cadastre_proposals_total{status="applied"}');
    let first = 0;
    await until('a record is consumed', async () => (first = await consumed()) > 0);
    const seconds = await secondsOf(async () => {
      await until('the topic is drained', async () => (await consumed()) === count);
      await until('the log is published', async () => (await metricOf(coordinator, 'cadastre_kafka_relay_lag')) === 0);
    });
    assert.ok((await headOf(coordinator)) > changesFor(count));
    return (count - first) / seconds;
  });
}

async function fillTopic(hosts: string, count: number): Promise<void> {
  const kafka = new kafkajs.Kafka({ brokers: [hosts], logLevel: kafkajs.logLevel.NOTHING });
  const [admin, producer] = [
    kafka.admin(),
    kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner }),
  ];
  await admin.createTopics({ topics: [{ topic: PROPOSAL_TOPIC, numPartitions: 4 }], waitForLeaders: false });
  await until('the topic exists', () => admin.fetchTopicOffsets(PROPOSAL_TOPIC).then(Boolean, () => false));
  await producer.connect();
  for (const group of aspects(count, 500)) {
    await producer.send({
      topic: PROPOSAL_TOPIC,
      messages: group.map((aspect) => ({ key: aspect.urn, value: JSON.stringify(mcpOf(aspect)) })),
    });
  }
  await Promise.all([admin.disconnect(), producer.disconnect()]);
}
