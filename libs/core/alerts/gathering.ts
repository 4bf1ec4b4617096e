import type { DeliveryFormat } from '#core/api';
import { isSingleEdit, NO_RUN } from '#core/events';
import type { Candidate } from './span.js';

/** The changes of one delivery, in the order of the log. */
export interface Gathering {
  readonly sequences: number[];
  /** Those of them that are alarms. */
  readonly alarms: number[];
  /** The runs that may have more to add. */
  readonly runIds: string[];
  bytes: number;
  readonly startedAt: number;
}

/** A chat message tells only of its first changes, and counts the rest. */
const CAPACITY = {
  json: { changes: 1000, bytes: 1024 * 1024 },
  chat: { changes: 100_000, bytes: Infinity },
};

/** A run that never ends, such as a stream's, is still heard of this often. */
const MAX_GATHER_MS = 10 * 60_000;

/** Adds changes to the open gathering. One that is full is closed, and the next change opens another. */
export function gather(
  earlier: Gathering | undefined,
  matches: readonly Candidate[],
  format: DeliveryFormat,
  now: number,
): { full: Gathering[]; open?: Gathering } {
  const capacity = CAPACITY[format === 'json' ? 'json' : 'chat'];
  const full: Gathering[] = [];
  let open = structuredClone(earlier);
  let runIds = new Set(open?.runIds);
  for (const { sequence, alarm, runId, bytes } of matches) {
    open ??= { sequences: [], alarms: [], runIds: [], bytes: 0, startedAt: now };
    open.sequences.push(sequence);
    open.bytes += bytes;
    if (alarm) open.alarms.push(sequence);
    if (runId !== NO_RUN && !runIds.has(runId) && !isSingleEdit(runId)) {
      runIds.add(runId);
      open.runIds.push(runId);
    }
    if (open.sequences.length < capacity.changes && open.bytes < capacity.bytes) continue;
    full.push(open);
    [open, runIds] = [undefined, new Set()];
  }
  return { full, open };
}

/** Whether it is time to send it. */
export function isComplete({ runIds, startedAt }: Gathering, busyRuns: ReadonlySet<string>, now: number): boolean {
  return now - startedAt >= MAX_GATHER_MS || !runIds.some((runId) => busyRuns.has(runId));
}
