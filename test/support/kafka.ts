import { randomUUID } from 'node:crypto';
import { expect } from '@jest/globals';
import type { Admin, KafkaMessage, Message } from 'kafkajs';
import { Kafka, logLevel, PRODUCER } from '../../dist/libs/kafka/src/kafkajs.js';
import { eventually, type startServer } from './server.js';

export type Server = Awaited<ReturnType<typeof startServer>>;

export const PROPOSALS = 'MetadataChangeProposal_v1';
export const FAILED = 'FailedMetadataChangeProposal_v1';
export const VERSIONED = 'MetadataChangeLog_Versioned_v1';
export const TIMESERIES = 'MetadataChangeLog_Timeseries_v1';

/** Producers, consumers and admin of one real Kafka, as a test's user would have them. */
export function kafkaClient(hosts: string) {
  const kafka = new Kafka({ brokers: [hosts], logLevel: logLevel.NOTHING, connectionTimeout: 10_000 });

  async function withAdmin<T>(use: (admin: Admin) => Promise<T>): Promise<T> {
    const admin = kafka.admin();
    await admin.connect();
    return use(admin).finally(() => admin.disconnect());
  }

  /** Gives the offset of the first message, if all went to one partition. */
  async function produce(messages: Message[], topic = PROPOSALS): Promise<number> {
    const producer = kafka.producer({ ...PRODUCER, retry: { retries: 0 } });
    try {
      await producer.connect();
      return Number((await producer.send({ topic, messages }))[0]?.baseOffset);
    } finally {
      await producer.disconnect();
    }
  }

  /** Everything that a topic holds now, each partition in its order. */
  async function readAll(topic: string): Promise<(KafkaMessage & { partition: number })[]> {
    const ranges = await withAdmin((admin) => admin.fetchTopicOffsets(topic));
    const count = ranges.reduce((sum, { low, high }) => sum + Number(high) - Number(low), 0);
    const records: (KafkaMessage & { partition: number })[] = [];
    const consumer = kafka.consumer({ groupId: randomUUID(), maxWaitTimeInMs: 100 });
    try {
      await consumer.connect();
      await consumer.subscribe({ topic, fromBeginning: true });
      await consumer.run({
        eachBatch: async ({ batch: { messages, partition } }) =>
          messages.forEach((m) => records.push({ ...m, partition })),
      });
      await eventually(() => expect(records.length).toBeGreaterThanOrEqual(count));
      return records;
    } finally {
      await consumer.disconnect();
    }
  }

  return { withAdmin, produce, readAll };
}

/** A proposal as a JSON record. */
export function jsonRecord(proposal: { entityUrn: string }, more: Partial<Message> = {}): Message {
  return { key: proposal.entityUrn, value: JSON.stringify(proposal), ...more };
}

export function kafkaSink(hosts: string, server: Server) {
  const connection = { bootstrap: hosts, schema_registry_url: `${server.url}/schema-registry/api/` };
  return { type: 'datahub-kafka', config: { connection } };
}

export function untilReady(...servers: Server[]): Promise<void> {
  return eventually(async () => {
    for (const server of servers) expect((await server.get('/ready')).body).toMatchObject({ ready: true });
  });
}

/** One series of /metrics, named with its labels as it is printed there. */
export async function metric(server: Server, series: string): Promise<number> {
  const line = (await server.get('/metrics')).text.split('\n').find((each) => each.startsWith(`${series} `));
  if (!line) throw new Error(`${server.url} has no metric ${series}`);
  return Number(line.slice(series.length));
}

/** An entity's aspects by name, values only; nothing if there is no such entity. */
export async function aspectsOf(
  server: Server,
  urn: string,
  headers = {},
): Promise<Record<string, unknown> | undefined> {
  const { status, body } = await server.get(`/api/v1/entities/${encodeURIComponent(urn)}`, headers);
  if (status === 404) return undefined;
  expect(status).toBe(200);
  return Object.fromEntries(Object.entries<{ value: unknown }>(body.aspects).map(([name, { value }]) => [name, value]));
}
