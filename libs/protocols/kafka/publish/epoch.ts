import type { Logger } from '#base/logger';
import type { Change, Cursor } from '#core/events';
import { Denial, type ReceivedRecord } from '#server/kafka-client';
import { readChangeRecord } from '../change-record.js';

const EPOCH = 'cadastre-epoch';
const NEWEST = 'cadastre-newest';

/** An epoch, and the newest change that may have been published in it. */
interface Mark {
  readonly epoch: number;
  readonly newest: Cursor;
}

export interface EpochParts {
  readonly lastRecords: () => Promise<readonly ReceivedRecord[]>;
  /** As `Subscriber.holds`. */
  readonly holds: (change: Cursor) => Promise<boolean | undefined>;
  readonly logger: Logger;
}

/**
 * Within an epoch, a sequence stands for one change. A restored database does not know that it was restored, so the epoch
 * is kept in Kafka's records alone: it goes on only while the log holds the newest change that was published in it.
 */
export class Epochs {
  private mark: Mark | undefined;
  /** The last change that was given here, unless another coordinator may have published since. */
  private lastId: string | undefined;

  constructor(private readonly parts: EpochParts) {}

  leaseLost(): void {
    this.lastId = undefined;
  }

  /** The headers for the records of these changes, which are about to be published. */
  async headersFor(changes: readonly Change[]): Promise<Record<string, string>> {
    const [first, last] = [changes[0], changes.at(-1)];
    if (!first || !last) return {};
    const known = first.previousId === this.lastId ? this.mark : undefined;
    const { epoch, newest: before } = known ?? (await this.find(first));
    const { sequence, id } = before.sequence > last.sequence ? before : last;
    this.mark = { epoch, newest: { sequence, id } };
    this.lastId = last.id;
    return { [EPOCH]: String(epoch), [NEWEST]: `${sequence}:${id}` };
  }

  private async find(next: Change): Promise<Mark> {
    const { lastRecords, holds, logger } = this.parts;
    // From the clock, so that it rises even when Kafka has deleted every record of the epoch before.
    const begin = (after = 0): Mark => ({ epoch: Math.max(Date.now(), after + 1), newest: next });
    let marks: Mark[];
    try {
      marks = (await lastRecords()).flatMap((record) => markOf(record) ?? []);
    } catch (error) {
      if (!(error instanceof Denial)) throw error;
      logger.warn('the relay cannot tell whether the log was restored, so it begins a new epoch', {
        cause: error.message,
      });
      return begin(this.mark?.epoch);
    }
    if (this.mark) marks.push(this.mark);
    const [latest] = marks.sort((a, b) => b.epoch - a.epoch || b.newest.sequence - a.newest.sequence);
    if (!latest) return begin();
    // If a trim has taken the change, the epoch may go on as long as no sequence is published again.
    if ((await holds(latest.newest)) ?? next.sequence > latest.newest.sequence) return latest;
    const mark = begin(latest.epoch);
    logger.warn('the log has lost changes that Kafka was sent, as after a restore, so a new epoch begins', {
      epoch: mark.epoch,
      sentThrough: latest.newest.sequence,
      resumesAt: next.sequence,
    });
    return mark;
  }
}

function markOf(record: ReceivedRecord): Mark | undefined {
  const epoch = Number(record.headers.get(EPOCH));
  const [, sequence, id] = /^(\d{1,15}):(.+)$/.exec(record.headers.get(NEWEST) ?? '') ?? [];
  if (id && Number.isSafeInteger(epoch)) return { epoch, newest: { sequence: Number(sequence), id } };
  // The records of release 0.1.0 have neither header, and are epoch 0.
  const change = readChangeRecord(record);
  return typeof change === 'object' ? { epoch: 0, newest: change } : undefined;
}
