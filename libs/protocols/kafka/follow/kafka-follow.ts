import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { retry } from '#base/async';
import { Logger } from '#base/logger';
import { FollowerFeed } from '#core/catalog';
import { Readiness, Shutdown } from '#server/http';
import { openKafka, retryPolicy } from '#server/kafka-client';
import { Settings } from '#server/settings';
import { ChangeReader } from './change-reader.js';

/** Makes a lone broker follow the log on Kafka. */
@Injectable()
export class KafkaFollow implements OnApplicationBootstrap, OnModuleDestroy {
  private consuming?: Promise<void>;

  constructor(
    private readonly settings: Settings,
    private readonly follower: FollowerFeed,
    private readonly readiness: Readiness,
    private readonly shutdown: Shutdown,
    private readonly logger: Logger,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const { settings, follower, logger } = this;
    if (!settings.kafka || (settings.follow ?? 'kafka') !== 'kafka') return;
    const { signal } = this.shutdown;
    const kafka = await openKafka(settings, logger);
    const reader = new ChangeReader(settings.kafkaGroup, [kafka.topics.versioned, kafka.topics.timeseries], follower);
    const attempt = (working: () => void): Promise<void> =>
      kafka.consume(reader, signal, () => {
        working();
        // Covers what was published before the consumer found its place.
        follower.pull();
      });
    this.consuming = retry(attempt, retryPolicy('kafka', this.readiness, logger), signal);
  }

  async onModuleDestroy(): Promise<void> {
    await this.consuming;
  }
}
