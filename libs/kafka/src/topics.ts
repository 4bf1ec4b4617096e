import type { Settings } from '#settings';

export type Topics = Readonly<Record<'proposals' | 'snapshots' | 'failed' | 'versioned' | 'timeseries', string>>;

export function topicsOf(settings: Settings): Topics {
  return {
    proposals: settings.kafkaProposalTopic,
    snapshots: settings.kafkaSnapshotTopic,
    failed: settings.kafkaFailedTopic,
    versioned: settings.kafkaVersionedTopic,
    timeseries: settings.kafkaTimeseriesTopic,
  };
}
