import type { IntakeParts } from './intake.js';
import { isStart, startAt, streamOf } from './partition-cursor.js';
import type { OffsetRange } from './records.js';

export type PartitionRange = OffsetRange & { readonly partition: number };

/**
 * Stores the end of a topic as its position, unless the topic has been started before. So a restart skips nothing, and a
 * partition that is added later is read from its beginning.
 */
export async function skipBacklog(
  topic: string,
  ranges: readonly PartitionRange[],
  { streams, principal, logger }: Pick<IntakeParts, 'streams' | 'principal' | 'logger'>,
): Promise<void> {
  const unplaced: PartitionRange[] = [];
  // Partition 0 is stored last, and so shows that all were.
  for (const range of ranges.toSorted((a, b) => b.partition - a.partition)) {
    const stored = await streams.position(streamOf({ topic, partition: range.partition }));
    if (stored && (range.partition === 0 || !isStart(stored))) return;
    if (!stored) unplaced.push(range);
  }
  for (const { partition, low, high } of unplaced) {
    const stream = streamOf({ topic, partition });
    const commit = await streams.check({ stream, from: undefined, to: startAt(high), principal, records: [] });
    if ((await commit()) && high > low)
      logger.info('skipped the backlog', { topic, partition, firstOffset: low, lastOffset: high - 1 });
  }
}
