import { createHash } from 'node:crypto';
import { samePosition, type StreamPosition } from '#core/catalog';
import type { OffsetRange, Partition, ReceivedRecord } from './records.js';

const START_MARK = 'start';

export function streamOf({ topic, partition }: Partition): string {
  return `kafka:${topic}:${partition}`;
}

/** The position of a partition that is to be read from this offset, though no record before it was. */
export function startAt(offset: number): StreamPosition {
  return { offset: String(offset - 1), mark: START_MARK };
}

export function isStart({ mark }: StreamPosition): boolean {
  return mark === START_MARK;
}

/** A record's offset, with what tells it from another record at that offset of a re-created topic. */
export function positionOf({ offset, timestamp, key, value }: ReceivedRecord): StreamPosition {
  const hash = createHash('sha256').update(key ?? '');
  return { offset: String(offset), mark: `${timestamp}:${hash.update(value ?? '').digest('base64url')}` };
}

/**
 * One partition's place, as one consumer believes it. It starts at the last record that the database has, not after it,
 * so as to see that the topic is still the one that was read. The writer checks the belief when it commits.
 */
export class PartitionCursor {
  /** The offset to fetch next. */
  next: number;
  /** Why the topic cannot simply be continued, for the log. */
  readonly warning: string | undefined;
  /** Set when the record at the stored offset has turned out to be another. */
  private disproved = false;
  private expected: StreamPosition | undefined;

  constructor(
    public stored: StreamPosition | undefined,
    { low, high }: OffsetRange,
    earlier?: PartitionCursor,
  ) {
    const last = Number(stored?.offset);
    this.next = low;
    if (!stored) {
      if (earlier && earlier.next < low) this.warning = lost(earlier.next, low);
      return;
    }
    if (last >= high || (earlier?.disproved && samePosition(earlier.stored, stored))) {
      this.warning = 'the topic has been re-created, and is read from its start';
    } else if (last >= low && isStart(stored)) {
      this.next = last + 1;
    } else if (last >= low) {
      this.next = last;
      this.expected = stored;
    } else if (last + 1 < low) {
      this.warning = lost(last + 1, low);
    }
  }

  /** The records that are new, or nothing if these do not follow from here and a new cursor must be made. */
  admit(records: readonly ReceivedRecord[]): readonly ReceivedRecord[] | undefined {
    const [first] = records;
    if (!first || first.offset < this.next) return undefined;
    const { expected } = this;
    this.expected = undefined;
    if (first.offset !== Number(expected?.offset)) return records;
    // A release with other limits may have read this batch, and stored the hash of its last record.
    const wasRead = first.unreadable !== undefined && expected?.mark.startsWith(`${first.timestamp}:`);
    this.disproved = !wasRead && !samePosition(positionOf(first), expected);
    return this.disproved ? undefined : records.slice(1);
  }

  committed(position: StreamPosition): void {
    this.stored = position;
    this.next = Number(position.offset) + 1;
  }
}

function lost(next: number, low: number): string {
  return `Kafka deleted offsets ${next} to ${low - 1} before they were read`;
}
