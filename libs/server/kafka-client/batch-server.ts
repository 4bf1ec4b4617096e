import { setTimeout as sleep } from 'node:timers/promises';
import { ServerKafka } from '@nestjs/microservices';
import type { Admin, Consumer, EachBatchPayload } from 'kafkajs';
import { RETRY, type ClientConfig } from './client-config.js';
import { PRODUCER } from './kafkajs.js';
import { received } from './received.js';
import type { OffsetRange, Partition, PartitionReader } from './records.js';

/** How long a killed consumer keeps its partitions from the others. */
const SESSION_TIMEOUT_MS = 10_000;
const HEARTBEAT_MS = 1000;
/** Records end a fetch at once; this bounds only how long a seek or a shutdown waits behind an empty one. */
const FETCH_WAIT_MS = 1000;
/** kafkajs fetches again only when every partition's batch is done, so each fetch is a pause in a backlog. */
const FETCH_BYTES_PER_PARTITION = 3 * 1024 * 1024;
const PARTITIONS_AT_ONCE = 8;
const CLOSE_TIMEOUT_MS = 5000;
const OFFSET_RESET = 'Offset out of range, resetting to default offset';

/** Nest's Kafka transport, reading in batches from offsets that the reader chooses. It serves once, until it fails. */
export class BatchServer extends ServerKafka {
  private readonly ending = new AbortController();
  private failure: Error | undefined;
  /** Settles when every assigned partition has been pointed at the reader's offset. */
  private located: Promise<unknown> = Promise.resolve();

  constructor(
    client: ClientConfig,
    private readonly admin: Admin,
    private readonly reader: PartitionReader,
    private readonly joined: () => void,
  ) {
    super({
      client: {
        ...client,
        logCreator: (level) => (entry) => {
          client.logCreator?.(level)(entry);
          // kafkajs tells nobody else that it has jumped over records. The reader must find its place again, and say so.
          const { message, topic, partition } = entry.log as typeof entry.log & Partition;
          if (message === OFFSET_RESET && this.consumer) this.assigned(this.consumer, { [topic]: [partition] });
        },
      },
      postfixId: '',
      producer: PRODUCER,
      consumer: {
        groupId: reader.group,
        allowAutoTopicCreation: false,
        sessionTimeout: SESSION_TIMEOUT_MS,
        heartbeatInterval: HEARTBEAT_MS,
        maxWaitTimeInMs: FETCH_WAIT_MS,
        maxBytesPerPartition: FETCH_BYTES_PER_PARTITION,
        // kafkajs restarts after some errors and stops silently after others. Our caller restarts after all.
        retry: { ...RETRY, restartOnFailure: () => Promise.resolve(false) },
      },
    });
  }

  async serve(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const stop = (): void => this.end();
    signal.addEventListener('abort', stop);
    const ended = new Promise((resolve) => this.ending.signal.addEventListener('abort', resolve));
    void this.listen((error) => error && this.end(error));
    await ended;
    signal.removeEventListener('abort', stop);
    await Promise.race([this.close().catch(() => undefined), sleep(CLOSE_TIMEOUT_MS, undefined, { ref: false })]);
    if (this.failure) throw this.failure;
  }

  override async bindEvents(consumer: Consumer): Promise<void> {
    consumer.on(consumer.events.CRASH, ({ payload }) => this.end(payload.error));
    consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => this.assigned(consumer, payload.memberAssignment));
    await consumer.subscribe({ topics: [...this.reader.topics], fromBeginning: true });
    await consumer.run({
      autoCommit: this.reader.reportsOffsets,
      eachBatchAutoResolve: false,
      partitionsConsumedConcurrently: PARTITIONS_AT_ONCE,
      eachBatch: (payload) => this.take(consumer, payload).catch((error) => this.end(error)),
    });
  }

  private assigned(consumer: Consumer, assignment: Record<string, number[]>): void {
    const partitions = Object.entries(assignment).flatMap(([topic, numbers]) =>
      numbers.map((partition) => ({ topic, partition })),
    );
    this.located = this.located
      .then(async () => {
        for (const partition of partitions) await this.seek(consumer, partition);
        if (!this.ending.signal.aborted) this.joined();
      })
      .catch((error) => this.end(error));
  }

  private async seek(consumer: Consumer, partition: Partition): Promise<void> {
    const offset = await this.reader.locate(partition, () => this.rangeOf(partition));
    consumer.seek({ ...partition, offset: String(offset) });
  }

  private async rangeOf({ topic, partition }: Partition): Promise<OffsetRange> {
    const range = (await this.admin.fetchTopicOffsets(topic)).find((each) => each.partition === partition);
    if (!range) throw new Error(`${topic} has no partition ${partition}`);
    return { low: Number(range.low), high: Number(range.high) };
  }

  private async take(consumer: Consumer, payload: EachBatchPayload): Promise<void> {
    const { topic, partition, messages } = payload.batch;
    // kafkajs has no heartbeat timer. A failed beat means a rebalance, which it notices itself after the batch.
    const heartbeats = setInterval(() => void payload.heartbeat().catch(() => undefined), HEARTBEAT_MS);
    try {
      await this.located;
      if (this.ending.signal.aborted || payload.isStale()) return;
      const records = messages.map((message) => received({ topic, partition }, message));
      const next = await this.reader.read({ topic, partition }, records);
      if (next === 'relocate') await this.seek(consumer, { topic, partition });
      else payload.resolveOffset(payload.batch.lastOffset());
    } finally {
      clearInterval(heartbeats);
    }
  }

  private end(cause?: unknown): void {
    if (this.ending.signal.aborted) return;
    if (cause !== undefined)
      this.failure = cause instanceof Error ? cause : new Error('the consumer failed', { cause });
    this.ending.abort();
  }
}
