import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Registry } from 'prom-client';
import { pause, retry, type RetryPolicy } from '#base/async';
import { Logger } from '#base/logger';
import { LogSource, StreamIntake, Subscriber } from '#core/catalog';
import { Authenticator } from '#server/auth';
import { Readiness, Shutdown } from '#server/http';
import { Intake, openKafka, retryPolicy, topicsOf, type IntakeParts, type KafkaCluster } from '#server/kafka-client';
import { Settings } from '#server/settings';
import { RecordReader } from './intake/record-reader.js';
import { kafkaMetrics } from './kafka-metrics.js';
import { PlatformEvents } from './publish/platform-events.js';
import { changeRelay, rejectionRelay } from './publish/relays.js';
import { SchemaRegistry } from './schema-registry/schema-registry.js';
import { registerEnvelopes } from './schema-registry/subjects.js';

const TOPIC_RETRY_MS = 4000;

/** With `--kafka`: proposals in, changes and rejections out. None of the three waits for another, nor REST for any. */
@Injectable()
export class CoordinatorStreams implements OnApplicationBootstrap, OnModuleDestroy {
  private consuming?: Promise<void>;

  constructor(
    private readonly settings: Settings,
    private readonly streams: StreamIntake,
    private readonly subscriber: Subscriber,
    private readonly log: LogSource,
    private readonly registry: SchemaRegistry,
    private readonly authenticator: Authenticator,
    private readonly readiness: Readiness,
    private readonly metrics: Registry,
    private readonly shutdown: Shutdown,
    private readonly logger: Logger,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const { settings, streams, subscriber, registry, logger } = this;
    if (!settings.kafka) return;
    if (!settings.schemaRegistry) await registerEnvelopes(registry, topicsOf(settings));
    const principal = this.authenticator.named(settings.kafkaPrincipal);
    const kafka = await openKafka(settings, logger);
    const { consumed, ...relayMetrics } = kafkaMetrics(this.metrics, () => changes.lag());
    const parts = { ...relayMetrics, kafka, registry, subscriber, logger, signal: this.shutdown.signal };

    this.consuming = this.consume(kafka, { streams, principal, consumed, logger, records: new RecordReader(registry) });
    const events = settings.noKafkaEvents ? undefined : new PlatformEvents(kafka, registry, logger, parts.signal);
    const changes = subscriber.changes(changeRelay(parts, this.policy('kafka-relay'), events));
    subscriber.rejections(rejectionRelay(parts, this.policy('kafka-rejections')));
  }

  async onModuleDestroy(): Promise<void> {
    await this.consuming;
  }

  /** Reads the intake topics that Kafka allows, so that a refused legacy topic does not hold up proposals. */
  private consume(kafka: KafkaCluster, parts: IntakeParts): Promise<void> {
    const { signal } = this.shutdown;
    const topics = [kafka.topics.proposals, kafka.topics.snapshots];
    let shortfall: string | undefined;
    const attempt = async (working: () => void): Promise<void> => {
      const refused = await kafka.createTopics(topics, signal);
      shortfall = [...refused.values()].join('; ') || undefined;
      if (refused.size === topics.length) throw new Error(shortfall);
      // Joining rebalances the whole group, so that waits until there is a database to write to.
      await this.log.head();
      const intake = new Intake(
        `${this.settings.kafkaGroup}-intake`,
        topics.filter((topic) => !refused.has(topic)),
        parts,
      );
      await kafka.placeStart(intake.topics, parts);
      if (!shortfall) return kafka.consume(intake, signal, working);

      this.logger.warn('kafka-intake goes on without one of its topics', { cause: shortfall });
      const ending = new AbortController();
      const session = AbortSignal.any([signal, ending.signal]);
      void untilCreated(kafka, [...refused.keys()], session).then(() => ending.abort());
      await kafka.consume(intake, session, working).finally(() => ending.abort());
    };
    return retry(
      attempt,
      retryPolicy('kafka-intake', this.readiness, this.logger, () => shortfall),
      signal,
    );
  }

  private policy(name: string): RetryPolicy {
    return retryPolicy(name, this.readiness, this.logger);
  }
}

async function untilCreated(kafka: KafkaCluster, topics: readonly string[], signal: AbortSignal): Promise<void> {
  while (await pause(TOPIC_RETRY_MS, signal)) {
    // The consumer reports a Kafka that is out of reach.
    const refused = await kafka.createTopics(topics, signal).catch(() => undefined);
    if (refused?.size === 0) return;
  }
}
