import type { Logger } from '#base/logger';
import type { Settings } from '#server/settings';
import type { KafkaCluster } from './kafka-cluster.js';

export { Denial } from './denial.js';
export { Intake, type IntakeParts } from './intake.js';
export type { KafkaCluster } from './kafka-cluster.js';
export type { OffsetRange, OutgoingRecord, Partition, PartitionReader, ReceivedRecord } from './records.js';
export { retryPolicy } from './retry-policy.js';
export { topicsOf, type Topics } from './topics.js';

/** Checks the settings and loads the client, which a server without Kafka never pays for. It does not connect yet. */
export async function openKafka(settings: Settings, logger: Logger): Promise<KafkaCluster> {
  const { KafkaCluster } = await import('./kafka-cluster.js');
  return new KafkaCluster(settings, logger);
}
