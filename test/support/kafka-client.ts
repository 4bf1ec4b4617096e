import assert from 'node:assert';
import { randomUUID } from 'node:crypto';
import type { Admin, KafkaMessage, Message } from 'kafkajs';
import { Kafka, logLevel, PRODUCER } from '../../dist/libs/server/kafka-client/kafkajs.js';
import { eventually } from './server.js';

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
      await eventually(() => assert(records.length >= count, `read ${records.length} of ${count} records`));
      return records;
    } finally {
      await consumer.disconnect();
    }
  }

  return { kafka, withAdmin, produce, readAll };
}

/** A proposal as a JSON record. */
export function jsonRecord(proposal: { entityUrn: string }, more: Partial<Message> = {}): Message {
  return { key: proposal.entityUrn, value: JSON.stringify(proposal), ...more };
}
