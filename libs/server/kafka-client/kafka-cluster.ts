import type { Admin, Cluster, ITopicConfig } from 'kafkajs';
import { pause } from '#base/async';
import { messageOf } from '#base/errors';
import type { Logger } from '#base/logger';
import type { Settings } from '#server/settings';
import { skipBacklog } from './backlog.js';
import { BatchServer } from './batch-server.js';
import { clientConfig, type ClientConfig } from './client-config.js';
import { explainDenial } from './denial.js';
import type { IntakeParts } from './intake.js';
import { clusterOf, Kafka } from './kafkajs.js';
import { lastRecords } from './last-records.js';
import { Publisher } from './publisher.js';
import type { PartitionReader, ReceivedRecord } from './records.js';
import { topicsOf, type Topics } from './topics.js';

const DAY_MS = 86_400_000;
const NEW_TOPIC_CHECKS = 50;
const NEW_TOPIC_PAUSE_MS = 100;

interface CoordinatorFinder {
  findGroupCoordinator(request: { groupId: string; coordinatorType: number }): Promise<unknown>;
}

/** One Kafka cluster. Each call makes its own connections and closes them, so a failed one leaves nothing behind. */
export class KafkaCluster {
  readonly topics: Topics;
  private readonly config: ClientConfig;

  constructor(
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {
    this.topics = topicsOf(settings);
    this.config = clientConfig(settings, logger);
  }

  /** Creates those that are missing, and never changes one that exists. Gives the ones that Kafka refuses, each with why. */
  createTopics(names: readonly string[], signal: AbortSignal): Promise<Map<string, string>> {
    return this.withAdmin(async (admin) => {
      const refused = new Map<string, string>();
      for (const topic of await missingAmong(names, admin)) {
        const cause = await this.createTopic(topic, admin, signal);
        if (cause) refused.set(topic, `topic ${topic} cannot be created: ${cause}`);
      }
      return refused;
    });
  }

  private async createTopic(topic: string, admin: Admin, signal: AbortSignal): Promise<string | undefined> {
    try {
      // kafkajs's own wait fails on KRaft, which for a moment reports a new topic as unknown.
      if (await admin.createTopics({ topics: [this.topicConfig(topic)], waitForLeaders: false }))
        this.logger.info('created topics', { missing: [topic] });
    } catch (error) {
      const [refusal] = (error as { errors?: { type: string; message: string }[] }).errors ?? [];
      if (!refusal) throw error;
      if (refusal.type !== 'TOPIC_AUTHORIZATION_FAILED') return `${refusal.message} (${refusal.type})`;
      return "Kafka's ACLs do not allow Create on it or, if it exists, Describe";
    }
    for (let check = 0; check < NEW_TOPIC_CHECKS; check++) {
      if ((await missingAmong([topic], admin)).length === 0) return undefined;
      await pause(NEW_TOPIC_PAUSE_MS, signal);
    }
    return 'it exists, but Kafka does not list it: do its ACLs allow Describe?';
  }

  /** Applies `--kafka-start` to topics that an intake is about to read. */
  async placeStart(topics: readonly string[], parts: IntakeParts): Promise<void> {
    if (this.settings.kafkaStart === 'earliest') return;
    for (const topic of topics) {
      const offsets = await this.withAdmin((admin) => admin.fetchTopicOffsets(topic));
      const ranges = offsets.map(({ partition, low, high }) => ({ partition, low: Number(low), high: Number(high) }));
      await skipBacklog(topic, ranges, parts);
    }
  }

  /** Feeds `reader` until `signal` aborts or anything fails. Calls `joined` each time that it has found its place. */
  consume(reader: PartitionReader, signal: AbortSignal, joined: () => void): Promise<void> {
    return this.withAdmin(async (admin) => {
      const missing = await missingAmong(reader.topics, admin);
      if (missing.length > 0)
        throw new Error(
          `no topic ${missing.join(' or ')}: a coordinator with --kafka creates it, and ACLs must allow Describe on it`,
        );
      await new BatchServer(this.config, admin, reader, joined)
        .serve(signal)
        .catch((error) => this.explainNoCoordinator(error, reader.group))
        .catch(explainDenial('Read', reader.topics, reader.group));
    });
  }

  /** The last record of each partition of these topics. Throws a `Denial` if one that holds records may not be read. */
  lastRecords(topics: readonly string[]): Promise<ReceivedRecord[]> {
    return this.withAdmin((admin) =>
      this.withCluster(async (cluster) => {
        const records: ReceivedRecord[] = [];
        for (const topic of topics)
          records.push(...(await lastRecords(topic, admin, cluster).catch(explainDenial('Read', [topic]))));
        return records;
      }),
    );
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

  /** kafkajs drops the reason why it found no coordinator for a group, so this asks again, and throws Kafka's own answer. */
  private async explainNoCoordinator(error: unknown, groupId: string): Promise<never> {
    if (messageOf(error).includes('Failed to find group coordinator')) {
      await this.withCluster(async (cluster) => {
        await cluster.refreshMetadata();
        const broker = (await cluster.findControllerBroker()) as unknown as CoordinatorFinder;
        await broker.findGroupCoordinator({ groupId, coordinatorType: 0 });
      });
    }
    throw error;
  }

  private async withCluster<T>(use: (cluster: Cluster) => Promise<T>): Promise<T> {
    const cluster = clusterOf(new Kafka(this.config));
    try {
      await cluster.connect();
      return await use(cluster);
    } finally {
      await cluster.disconnect();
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
