import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { retry } from '#base/async';
import { Failure, LIMITS, messageOf } from '#base/errors';
import { Logger } from '#base/logger';
import { LogSource, StreamIntake } from '#core/catalog';
import type { Proposal, Unreadable } from '#core/events';
import { Authenticator } from '#server/auth';
import { parseBody, Readiness, Shutdown } from '#server/http';
import { Intake, openKafka, retryPolicy } from '#server/kafka-client';
import { Settings } from '#server/settings';
import { EventReader } from './event-reader.js';

/** With `--kafka-openlineage-topic`: one event in each record, taken exactly once. */
@Injectable()
export class EventTopic implements OnApplicationBootstrap, OnModuleDestroy {
  private consuming?: Promise<void>;

  constructor(
    private readonly settings: Settings,
    private readonly reader: EventReader,
    private readonly streams: StreamIntake,
    private readonly log: LogSource,
    private readonly authenticator: Authenticator,
    private readonly readiness: Readiness,
    private readonly shutdown: Shutdown,
    private readonly logger: Logger,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const { settings, streams, logger } = this;
    const { signal } = this.shutdown;
    const topic = settings.kafkaOpenlineageTopic;
    if (topic === undefined) return;
    if (!settings.kafka) throw new Failure('invalid', '--kafka-openlineage-topic needs --kafka HOSTS');
    const kafka = await openKafka(settings, logger);
    if (Object.values(kafka.topics).includes(topic))
      throw new Failure('invalid', 'the --kafka-*-topic settings must all be different');

    const principal = this.authenticator.named(settings.kafkaPrincipal);
    const records = { proposals: (value: Buffer | null) => [this.proposalIn(value)] };
    const attempt = async (working: () => void): Promise<void> => {
      const refusal = (await kafka.createTopics([topic], signal)).get(topic);
      if (refusal) throw new Error(refusal);
      // Joining rebalances the whole group, so that waits until there is a database to write to.
      await this.log.head();
      const parts = { streams, records, principal, logger, dropsRaw: true };
      await kafka.placeStart([topic], parts);
      await kafka.consume(new Intake(`${settings.kafkaGroup}-openlineage`, [topic], parts), signal, working);
    };
    this.consuming = retry(attempt, retryPolicy('kafka-openlineage', this.readiness, logger), signal);
  }

  async onModuleDestroy(): Promise<void> {
    await this.consuming;
  }

  private proposalIn(value: Buffer | null): Proposal | Unreadable {
    if ((value?.length ?? 0) > LIMITS.requestBytes)
      return { unreadable: `the record is over the limit of ${LIMITS.requestBytes / 2 ** 20} MiB` };
    try {
      return this.reader.proposal(parseBody(value ?? undefined, 'application/json'));
    } catch (error) {
      return { unreadable: messageOf(error).replace(/^the body/, 'the record') };
    }
  }
}
