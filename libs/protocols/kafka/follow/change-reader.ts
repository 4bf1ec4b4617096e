import { randomUUID } from 'node:crypto';
import type { FollowerFeed } from '#core/catalog';
import type { Change } from '#core/events';
import type { OffsetRange, Partition, PartitionReader, ReceivedRecord } from '#server/kafka-client';
import { readChangeRecord } from '../change-record.js';

/**
 * Hands the change topics to the follower, which orders and deduplicates by sequence. Each process is a group of its own,
 * so it reads every partition, and it starts at their ends: what came before is fetched from the coordinator.
 */
export class ChangeReader implements PartitionReader {
  readonly reportsOffsets = false;
  /** Only spares a reconnecting consumer the trip to the coordinator. The replica's sequence is the one true cursor. */
  private readonly offsets = new Map<string, number>();

  constructor(
    private readonly groupPrefix: string,
    readonly topics: readonly string[],
    private readonly follower: FollowerFeed,
  ) {}

  /** A new one for each session, which therefore never waits for a dead member of the last to time out. */
  get group(): string {
    return `${this.groupPrefix}-broker-${randomUUID()}`;
  }

  async locate(partition: Partition, range: () => Promise<OffsetRange>): Promise<number> {
    const { low, high } = await range();
    const remembered = this.offsets.get(nameOf(partition)) ?? high;
    const offset = remembered < low || remembered > high ? low : remembered;
    this.offsets.set(nameOf(partition), offset);
    return offset;
  }

  async read(partition: Partition, records: readonly ReceivedRecord[]): Promise<'continue'> {
    const changes: Change[] = [];
    let newestOmitted = 0;
    for (const record of records) {
      const change = readChangeRecord(record);
      if (typeof change === 'number') newestOmitted = Math.max(newestOmitted, change);
      else if (change) changes.push(change);
      this.offsets.set(nameOf(partition), record.offset + 1);
    }
    await this.follower.offer(changes);
    if (newestOmitted > 0) this.follower.announce(newestOmitted);
    return 'continue';
  }
}

function nameOf({ topic, partition }: Partition): string {
  return `${topic}:${partition}`;
}
