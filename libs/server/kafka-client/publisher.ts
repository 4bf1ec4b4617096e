import { setImmediate as nextTurn } from 'node:timers/promises';
import { ClientKafka } from '@nestjs/microservices';
import { batchesBySize } from '#base/bytes';
import type { ClientConfig } from './client-config.js';
import { explainDenial } from './denial.js';
import { PRODUCER } from './kafkajs.js';
import type { OutgoingRecord } from './records.js';

/** Kafka's size limit is on a whole batch, and by default it is just over 1 MB. */
const BATCH_BYTES = 900_000;
const RECORD_OVERHEAD_BYTES = 128;
const TOO_LARGE = new Set(['MESSAGE_TOO_LARGE', 'RECORD_LIST_TOO_LARGE']);

/** Numbers of records, by the form in which they went. */
export type Published = Record<'whole' | 'abridged', number>;

/**
 * Publishes records at least once, with their first copies in order. It has one request in flight and does not use
 * kafkajs's idempotent mode, whose retries can have a batch acknowledged that was never written.
 */
export class Publisher {
  private readonly client: ClientKafka;

  constructor(
    client: ClientConfig,
    private readonly maxMessageBytes: number,
  ) {
    this.client = new ClientKafka({ client, postfixId: '', producerOnlyMode: true, producer: PRODUCER });
  }

  async connect(): Promise<void> {
    await this.client.connect();
  }

  close(): Promise<void> {
    return this.client.close();
  }

  /** Resolves when every in-sync replica has the records. Those of the next batch are drawn while Kafka takes this one. */
  async publish(records: Iterable<OutgoingRecord>, isReplaced: () => boolean): Promise<Published> {
    const published = { whole: 0, abridged: 0 };
    const batches = batchesBySize(records, sizeOf, BATCH_BYTES);
    for (let batch = batches.next(); !batch.done;) {
      if (isReplaced()) throw new Error('another coordinator has taken over');
      const [abridged, next] = await Promise.all([
        this.publishBatch(batch.value),
        nextTurn().then(() => batches.next()),
      ]);
      published.whole += batch.value.length - abridged;
      published.abridged += abridged;
      batch = next;
    }
    return published;
  }

  /** A topic's real limit may be below the one in our settings, so a refused batch is halved down to its culprit. */
  private async publishBatch(batch: readonly OutgoingRecord[]): Promise<number> {
    const [first] = batch;
    if (!first || (await this.trySend(batch))) return 0;
    if (batch.length > 1) {
      const half = batch.length >> 1;
      return (await this.publishBatch(batch.slice(0, half))) + (await this.publishBatch(batch.slice(half)));
    }
    if (first.abridged && (await this.trySend([first.abridged()]))) return 1;
    throw new Error(`max.message.bytes of ${first.topic} is too low even for a record without values`);
  }

  /** False if the batch is too large. */
  private async trySend(batch: readonly OutgoingRecord[]): Promise<boolean> {
    if (batch.reduce((bytes, record) => bytes + sizeOf(record), 0) > this.maxMessageBytes) return false;
    const topicMessages = [...new Set(batch.map(({ topic }) => topic))].map((topic) => ({
      topic,
      messages: batch.filter((each) => each.topic === topic),
    }));
    try {
      await this.client.producer.sendBatch({ topicMessages, acks: -1 });
      return true;
    } catch (error) {
      if (TOO_LARGE.has((error as { type?: string }).type ?? '')) return false;
      return explainDenial(
        'Write',
        topicMessages.map(({ topic }) => topic),
      )(error);
    }
  }
}

function sizeOf({ key, value, headers }: OutgoingRecord): number {
  let bytes = RECORD_OVERHEAD_BYTES + Buffer.byteLength(key ?? '') + value.length;
  for (const name in headers) bytes += name.length + Buffer.byteLength(headers[name] ?? '');
  return bytes;
}
