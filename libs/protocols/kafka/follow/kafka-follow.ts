import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Logger } from '#base/logger';
import { Readiness, Shutdown } from '#server/http';
import { keepRunning, openKafka } from '#server/kafka-client';
import { Settings } from '#server/settings';
import { Follower } from '../../../../apps/broker/src/follow/follower.js';
import { ChangeReader } from './change-reader.js';

/** Makes a lone broker follow the log on Kafka. */
@Injectable()
export class KafkaFollowModule implements OnApplicationBootstrap, OnModuleDestroy {
  private stopped: Promise<void> | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly follower: Follower,
    private readonly readiness: Readiness,
    private readonly shutdown: Shutdown,
    private readonly logger: Logger,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const { settings, logger } = this;
    if (!settings.kafka || (settings.follow ?? 'kafka') !== 'kafka') return;
    const { signal } = this.shutdown;
    const kafka = await openKafka(settings, logger);
    const reader = new ChangeReader(
      settings.kafkaGroup,
      [kafka.topics.versioned, kafka.topics.timeseries],
      this.follower,
    );
    const { problem, stopped } = keepRunning('kafka', { logger, signal }, (working) =>
      kafka.consume(reader, signal, () => {
        working();
        // Covers what was published before the consumer found its place.
        this.follower.pull();
      }),
    );
    this.readiness.add('kafka', problem);
    this.stopped = stopped;
  }

  async onModuleDestroy(): Promise<void> {
    await this.stopped;
  }
}
