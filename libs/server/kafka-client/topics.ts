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
    events: settings.kafkaEventTopic ?? defaultEventTopic(settings.kafkaVersionedTopic),
  };
  // A coordinator that read what it publishes would feed itself forever.
  if (new Set(Object.values(topics)).size < Object.keys(topics).length)
    throw new Failure('invalid', 'the --kafka-*-topic settings must all be different');
  return topics;
}

/** A catalog with topics of its own shares its Kafka with another, whose actions must not get this one's events. */
function defaultEventTopic(versioned: string): string {
  return versioned === 'MetadataChangeLog_Versioned_v1' ? 'PlatformEvent_v1' : `${versioned}-events`;
}
