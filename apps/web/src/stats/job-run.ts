import type { Long } from '../api/timeseries.js';

export interface JobRunEvent {
  readonly timestampMillis: Long;
  readonly status?: string;
  readonly result?: { readonly type?: string; readonly nativeResultType?: string };
  readonly durationMillis?: Long;
}

export interface JobRunSummary {
  readonly label: string;
  readonly tone?: string;
  /** When the last attempt started, or else when it ended. */
  readonly time?: number;
  readonly duration?: number;
}

const ENDINGS = new Map<string | undefined, JobRunSummary>([
  ['SUCCESS', { label: 'Succeeded', tone: 'good' }],
  ['FAILURE', { label: 'Failed', tone: 'danger' }],
  ['ABORTED', { label: 'Aborted', tone: 'danger' }],
  ['UP_FOR_RETRY', { label: 'Retrying', tone: 'warning' }],
  ['SKIPPED', { label: 'Skipped' }],
]);

/** How the last attempt went, from events that come oldest first. */
export function summaryOf(events: readonly JobRunEvent[]): JobRunSummary {
  const start = events.findLast(({ status }) => status === 'STARTED');
  const end = events.findLast(({ status }) => status === 'COMPLETE');
  const started = start && Number(start.timestampMillis);
  // A short run can start and end in one millisecond, so times decide and not the order.
  if (!end || Number(end.timestampMillis) < (started ?? -Infinity))
    return { label: start ? 'Started' : 'No result', time: started };
  const ended = Number(end.timestampMillis);
  const measured = started === undefined ? undefined : ended - started;
  const ending = end.result?.nativeResultType === 'ABORTED' ? 'ABORTED' : end.result?.type;
  return {
    ...(ENDINGS.get(ending) ?? { label: 'Ended' }),
    time: started ?? ended,
    duration: end.durationMillis === undefined ? measured : Number(end.durationMillis),
  };
}
