import type { Admin, ITopicConfig } from 'kafkajs';
import { pause } from '#base/async';
import type { Logger } from '#base/logger';
import type { Settings } from '#server/settings';
import { BatchServer } from './batch-server.js';
import { clientConfig, type ClientConfig } from './client-config.js';
import { explainDenial } from './denial.js';
import { clusterOf, Kafka } from './kafkajs.js';
import { lastRecords } from './last-records.js';
import { Publisher } from './publisher.js';
import type { PartitionReader, ReceivedRecord } from './records.js';
import { topicsOf, type Topics } from './topics.js';

const DAY_MS = 86_400_000;
const NEW_TOPIC_CHECKS = 50;
const NEW_TOPIC_PAUSE_MS = 100;

/** One Kafka cluster. Each call makes its own connections and closes them, so a failed one leaves nothing behind. */
export class KafkaCluster {
  readonly topics: Topics;
  private readonly config: ClientConfig;
  private creating: Promise<void> | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {
    this.topics = topicsOf(settings);
    this.config = clientConfig(settings, logger);
  }

  /** Creates the topics that are missing. One that exists is never changed. Concurrent callers share one attempt. */
  createTopics(signal: AbortSignal): Promise<void> {
    this.creating ??= this.createMissing(signal).finally(() => (this.creating = undefined));
    return this.creating;
  }

  private createMissing(signal: AbortSignal): Promise<void> {
    return this.withAdmin(async (admin) => {
      const names = Object.values(this.topics);
      const missing = await missingAmong(names, admin);
      if (missing.length === 0) return;
      const topics = missing.map((topic) => this.topicConfig(topic));
      // kafkajs's own wait fails on KRaft, which for a moment reports a new topic as unknown.
      if (await admin.createTopics({ topics, waitForLeaders: false })) this.logger.info('created topics', { missing });
      for (let check = 0; check < NEW_TOPIC_CHECKS && (await missingAmong(names, admin)).length > 0; check++)
        await pause(NEW_TOPIC_PAUSE_MS, signal);
    });
  }

  /** Feeds `reader` until `signal` aborts or anything fails. Calls `joined` each time that it has found its place. */
  consume(reader: PartitionReader, signal: AbortSignal, joined: () => void): Promise<void> {
    return this.withAdmin(async (admin) => {
      const missing = await missingAmong(reader.topics, admin);
      if (missing.length > 0)
        throw new Error(`no topic ${missing.join(' or ')}: a coordinator with --kafka creates it`);
      await new BatchServer(this.config, admin, reader, joined).serve(signal);
    });
  }

  /** The last record of each partition of these topics. Throws a `Denial` if one that holds records may not be read. */
  lastRecords(topics: readonly string[]): Promise<ReceivedRecord[]> {
    return this.withAdmin(async (admin) => {
      const cluster = clusterOf(new Kafka(this.config));
      try {
        await cluster.connect();
        const records: ReceivedRecord[] = [];
        for (const topic of topics)
          records.push(...(await lastRecords(topic, admin, cluster).catch(explainDenial('Read', [topic]))));
        return records;
      } finally {
        await cluster.disconnect();
      }
    });
  }

  async withPublisher(use: (publisher: Publisher) => Promise<void>): Promise<void> {
    const publisher = new Publisher(this.config, this.settings.kafkaMaxMessageBytes);
    try {
      await publisher.connect();
      await use(publisher);
    } finally {
      await publisher.close();
    }
  }

  private async withAdmin<T>(use: (admin: Admin) => Promise<T>): Promise<T> {
    const admin = new Kafka(this.config).admin();
    try {
      await admin.connect();
      return await use(admin);
    } finally {
      await admin.disconnect();
    }
  }

  private topicConfig(topic: string): ITopicConfig {
    const retentionDays = topic === this.topics.timeseries ? 90 : 7;
    return {
      topic,
      numPartitions: this.settings.kafkaPartitions,
      configEntries: [
        { name: 'max.message.bytes', value: String(this.settings.kafkaMaxMessageBytes) },
        { name: 'retention.ms', value: String(retentionDays * DAY_MS) },
      ],
    };
  }
}

async function missingAmong(topics: readonly string[], admin: Admin): Promise<string[]> {
  const existing = await admin.listTopics();
  return topics.filter((topic) => !existing.includes(topic));
}
