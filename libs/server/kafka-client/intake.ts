import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Counter } from 'prom-client';
import type { Logger } from '#base/logger';
import type { Principal } from '#core/access';
import type { StreamIntake, StreamRecord } from '#core/catalog';
import { PartitionCursor, positionOf, streamOf } from './partition-cursor.js';
import type { OffsetRange, Partition, PartitionReader, ReceivedRecord } from './records.js';

const RECORDS_PER_COMMIT = 250;
const BYTES_PER_COMMIT = 2 * 1024 * 1024;
/** So that one is checked while Postgres writes another. */
const CHUNKS_IN_FLIGHT = 2;

export interface IntakeParts {
  readonly streams: StreamIntake;
  /** Reads a record's value. Whatever is wrong with the bytes must give an `Unreadable`. */
  readonly records: { proposals(value: Buffer | null): StreamRecord['proposals'] | Promise<StreamRecord['proposals']> };
  /** A rejection keeps only the place of its record, which may hold secrets. */
  readonly dropsRaw?: boolean;
  readonly principal: Principal;
  readonly consumed?: Counter<'topic'>;
  readonly logger: Logger;
}

/**
 * Takes proposals from Kafka to the writer, exactly once: a partition's position commits with its records' changes and
 * rejections, and only if it is still where this consumer last saw it.
 */
export class Intake implements PartitionReader {
  readonly reportsOffsets = true;
  private readonly cursors = new Map<string, PartitionCursor>();

  constructor(
    readonly group: string,
    readonly topics: readonly string[],
    private readonly parts: IntakeParts,
  ) {}

  async locate(partition: Partition, range: () => Promise<OffsetRange>): Promise<number> {
    const stream = streamOf(partition);
    // In this order: a position read after the range could lie beyond it, and pass for one in a re-created topic.
    const stored = await this.parts.streams.position(stream);
    const cursor = new PartitionCursor(stored, await range(), this.cursors.get(stream));
    if (cursor.warning) this.parts.logger.warn(cursor.warning, partition);
    this.cursors.set(stream, cursor);
    return cursor.next;
  }

  async read(partition: Partition, records: readonly ReceivedRecord[]): Promise<'continue' | 'relocate'> {
    const stream = streamOf(partition);
    const cursor = this.cursors.get(stream);
    const fresh = cursor?.admit(records);
    if (!cursor || !fresh) return 'relocate';

    const { streams, principal, consumed } = this.parts;
    const commits: Promise<boolean>[] = [];
    let from = cursor.stored;
    // Each chunk expects the position that the one before it leaves, so none can commit after one that has failed.
    for (const { chunk, last } of chunksOf(fresh)) {
      if ((await commits.at(-CHUNKS_IN_FLIGHT)) === false) break;
      await nextTurn();
      const to = positionOf(last);
      const commit = await streams.check({ stream, from, to, principal, records: await this.unitsOf(chunk) });
      const committing = commit().then((committed) => {
        if (committed) cursor.committed(to);
        if (committed) consumed?.inc({ topic: partition.topic }, chunk.length);
        return committed;
      });
      // Its failure is thrown where it is awaited, unless another's comes first.
      committing.catch(() => undefined);
      commits.push(committing);
      from = to;
    }
    return (await Promise.all(commits)).every(Boolean) ? 'continue' : 'relocate';
  }

  /** Keys are not read: they matter only for the order that Kafka has already kept. */
  private async unitsOf(records: readonly ReceivedRecord[]): Promise<StreamRecord[]> {
    const units = [];
    for (const { topic, partition, offset, value, unreadable } of records) {
      const proposals = unreadable ? [{ unreadable }] : await this.parts.records.proposals(value);
      units.push({
        proposals,
        origin: { topic, partition, offset: String(offset) },
        raw: this.parts.dropsRaw ? null : value,
      });
    }
    return units;
  }
}

function* chunksOf(records: readonly ReceivedRecord[]): Generator<{ chunk: ReceivedRecord[]; last: ReceivedRecord }> {
  let chunk: ReceivedRecord[] = [];
  let bytes = 0;
  for (const record of records) {
    chunk.push(record);
    bytes += record.value?.length ?? 0;
    if (chunk.length < RECORDS_PER_COMMIT && bytes < BYTES_PER_COMMIT && record !== records.at(-1)) continue;
    yield { chunk, last: record };
    [chunk, bytes] = [[], 0];
  }
}
