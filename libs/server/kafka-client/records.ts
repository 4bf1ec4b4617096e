export interface Partition {
  readonly topic: string;
  readonly partition: number;
}

/** The offsets that a partition holds: from `low`, up to but not including `high`. */
export interface OffsetRange {
  readonly low: number;
  readonly high: number;
}

export interface ReceivedRecord extends Partition {
  readonly offset: number;
  readonly timestamp: number;
  readonly key: Buffer | null;
  readonly value: Buffer | null;
  readonly headers: ReadonlyMap<string, string>;
  /** Why a whole batch cannot be read. This record then stands for it, with its last offset, and its bytes as the value. */
  readonly unreadable?: string;
}

export interface OutgoingRecord {
  readonly topic: string;
  readonly key: string | null;
  readonly value: Buffer;
  readonly headers: Readonly<Record<string, string>>;
  /** What to publish instead if Kafka will not take a record of this size. */
  readonly abridged?: () => OutgoingRecord;
}

/** A consumer that keeps its own place. Kafka's stored offsets never decide what it reads. */
export interface PartitionReader {
  readonly group: string;
  readonly topics: readonly string[];
  /** Also stores offsets in Kafka, after `read`, for tools that watch a group's lag. */
  readonly reportsOffsets: boolean;
  /** The offset to read next. Asked whenever the partition is assigned, and when `read` asks for it. */
  locate(partition: Partition, range: () => Promise<OffsetRange>): Promise<number>;
  /** Takes the next records, at least one, of a partition. Calls for one partition come one at a time. */
  read(partition: Partition, records: readonly ReceivedRecord[]): Promise<'continue' | 'relocate'>;
}
