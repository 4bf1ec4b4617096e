import { Failure } from '#base/errors';
import type { Settings } from '#server/settings';

export type Topics = Readonly<
  Record<'proposals' | 'snapshots' | 'failed' | 'versioned' | 'timeseries' | 'events', string>
>;

export function topicsOf(settings: Settings): Topics {
  const topics = {
    proposals: settings.kafkaProposalTopic,
    snapshots: settings.kafkaSnapshotTopic,
    failed: settings.kafkaFailedTopic,
    versioned: settings.kafkaVersionedTopic,
    timeseries: settings.kafkaTimeseriesTopic,
    events: settings.kafkaEventTopic,
  };
  // A coordinator that read what it publishes would feed itself forever.
  if (new Set(Object.values(topics)).size < Object.keys(topics).length)
    throw new Failure('invalid', 'the --kafka-*-topic settings must all be different');
  return topics;
}
