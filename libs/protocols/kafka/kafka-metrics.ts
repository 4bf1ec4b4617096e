import { Counter, Gauge, type Registry } from 'prom-client';
import type { IntakeParts } from '#server/kafka-client';
import type { RelayParts } from './publish/relays.js';

type KafkaMetrics = Pick<IntakeParts & RelayParts, 'consumed' | 'published' | 'leading'>;

export function kafkaMetrics(registry: Registry, unpublished: () => Promise<number>): KafkaMetrics {
  const registers = [registry];
  new Gauge({
    name: 'cadastre_kafka_relay_lag',
    help: 'Changes in the log that Kafka does not have yet; NaN while the database cannot say',
    registers,
    async collect() {
      this.set(await unpublished());
    },
  });
  return {
    consumed: new Counter({
      name: 'cadastre_kafka_consumed_total',
      help: 'Records whose outcome this coordinator has committed',
      labelNames: ['topic'],
      registers,
    }),
    published: new Counter({
      name: 'cadastre_kafka_published_total',
      help: 'Records that this coordinator has published, whole or abridged for their size',
      labelNames: ['outbox', 'form'],
      registers,
    }),
    leading: new Gauge({
      name: 'cadastre_kafka_relay_leading',
      help: '1 while this coordinator holds the lease on an outbox',
      labelNames: ['outbox'],
      registers,
    }),
  };
}
