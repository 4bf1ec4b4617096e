import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Registry } from 'prom-client';
import { Authenticator } from '#server/auth';
import { Logger } from '#base/logger';
import { Readiness, Shutdown } from '#server/http';
import { keepRunning, openKafka, type KafkaCluster, type Session } from '#server/kafka-client';
import { Settings } from '#server/settings';
import { LogReader, Rejections, Relays, StreamPositions } from '#storage/postgres';
import { SchemaRegistry } from './schema-registry/schema-registry.js';
import { Writer } from '../../../apps/coordinator/src/writer/writer.js';
import { Intake, type IntakeParts } from './intake/intake.js';
import { kafkaMetrics } from './kafka-metrics.js';
import { CHANGE_OUTBOX, changeOutbox, rejectionOutbox } from './publish/outboxes.js';
import { RecordReader } from './intake/record-reader.js';
import { relay, type Outbox, type RelayParts } from './publish/relay.js';

/** With `--kafka`: proposals in, changes and rejections out. None of the three waits for another, nor REST for any. */
@Injectable()
export class KafkaModule implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly running: Promise<void>[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly writer: Writer,
    private readonly positions: StreamPositions,
    private readonly changes: LogReader,
    private readonly rejections: Rejections,
    private readonly relays: Relays,
    private readonly registry: SchemaRegistry,
    private readonly authenticator: Authenticator,
    private readonly readiness: Readiness,
    private readonly metrics: Registry,
    private readonly shutdown: Shutdown,
    private readonly logger: Logger,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    if (!this.settings.kafka) return;
    const { writer, positions, changes, rejections, relays, registry, logger } = this;
    const principal = this.authenticator.named(this.settings.kafkaPrincipal);
    const kafka = await openKafka(this.settings, logger);
    const { consumed, ...relayMetrics } = kafkaMetrics(this.metrics, () => this.unpublished());
    const relayParts = { ...relayMetrics, relays, signal: this.shutdown.signal };

    this.runIntake(kafka, { writer, positions, principal, consumed, logger, records: new RecordReader(registry) });
    this.runRelay('kafka-relay', kafka, relayParts, () => changeOutbox(changes, kafka.topics, registry));
    this.runRelay('kafka-rejections', kafka, relayParts, () => rejectionOutbox(rejections, kafka.topics, registry));
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.running);
  }

  private runIntake(kafka: KafkaCluster, parts: IntakeParts): void {
    const topics = [kafka.topics.proposals, kafka.topics.snapshots];
    this.run('kafka-intake', kafka, async (working) => {
      // Joining rebalances the whole group, so that waits until there is a database to write to.
      await this.changes.head();
      await kafka.consume(
        new Intake(`${this.settings.kafkaGroup}-intake`, topics, parts),
        this.shutdown.signal,
        working,
      );
    });
  }

  private runRelay(name: string, kafka: KafkaCluster, parts: RelayParts, open: () => Promise<Outbox>): void {
    this.run(name, kafka, (working) =>
      kafka.withPublisher(async (publisher) => relay(await open(), publisher, parts, working)),
    );
  }

  private run(name: string, kafka: KafkaCluster, session: Session): void {
    const { signal } = this.shutdown;
    const { problem, stopped } = keepRunning(name, { logger: this.logger, signal }, async (working) => {
      await kafka.createTopics(signal);
      await session(working);
    });
    this.readiness.add(name, problem);
    this.running.push(stopped);
  }

  private async unpublished(): Promise<number> {
    const published = await this.relays.position(CHANGE_OUTBOX);
    return (await this.changes.head()).sequence - published;
  }
}
