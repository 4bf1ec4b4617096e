import { pause } from '#base/async';
import type { ChangeSubscription, StoredRejection } from '#core/catalog';
import type { ChangeWithPrevious, Cursor } from '#core/events';
import type { LogReader, RejectionStore } from '#storage/postgres';

/** The least time between two looks at a log that is busy with other entity types. */
const LOOK_MS = 50;

/** The items after a position, having waited up to `waitMs` for there to be any, and the position that follows them. */
export type NextBatch<Item> = (
  position: number,
  waitMs: number,
  signal: AbortSignal,
) => Promise<{ items: readonly Item[]; through: number; throughId?: string; lost?: Lost }>;

/** The positions of which a trim has taken some or all. Both ends count. */
export interface Lost {
  readonly from: number;
  readonly through: number;
}

export function changeBatches(
  log: LogReader,
  { entityType, batchSize }: ChangeSubscription,
): NextBatch<ChangeWithPrevious> {
  let last: Cursor | undefined;
  let more = true;
  return async (after, waitMs, signal) => {
    if (entityType !== undefined && !more) await pause(LOOK_MS, signal);
    const cursor = last?.sequence === after ? last : { sequence: after, id: '' };
    const tail = await log.waitPast(entityType === undefined ? cursor : after, waitMs, signal);
    const through = tail.head.sequence;
    if (through === after) return { items: [], through };

    const recent = tail.changes.length > 0 && (await log.withPrevious(tail.changes.slice(0, batchSize)));
    const page = recent
      ? { changes: recent, more: recent.length < tail.changes.length }
      : await log.changes({ after, through, entityType, limit: batchSize });
    const newest = page.changes.at(-1);
    more = page.more;
    last = more && newest ? { sequence: newest.sequence, id: newest.id } : tail.head;
    // Read after the changes: a trim moves the horizon before it removes any.
    const trimmedThrough = recent ? 0 : (await log.head()).trimmedThrough;
    const lost = trimmedThrough > after ? { from: after + 1, through: trimmedThrough } : undefined;
    return { items: page.changes, through: last.sequence, throughId: last.id, lost };
  };
}

export function rejectionBatches(
  log: LogReader,
  rejections: RejectionStore,
  batchSize: number,
): NextBatch<StoredRejection> {
  return async (after, waitMs, signal) => {
    // Ids have no gaps, so one up to the last that is not found afterwards has been trimmed.
    const { lastRejection } = await log.head();
    if (lastRejection <= after) {
      await pause(waitMs, signal);
      return { items: [], through: after };
    }
    const items = await rejections.after(after, batchSize);
    const gapEnd = (items[0]?.id ?? lastRejection + 1) - 1;
    const lost = gapEnd > after ? { from: after + 1, through: gapEnd } : undefined;
    return { items, through: items.at(-1)?.id ?? gapEnd, lost };
  };
}
