import { Decoder } from './kafkajs-decoder.js';
import { readBatches, type AbortedTransaction, type FetchedMessage } from './record-batches.js';

/** Each batch has limits of its own, but one fetch can bring thousands of batches. */
const BUDGET = { bytes: 32 * 1024 * 1024, records: 100_000 };

interface FetchedPartition {
  readonly partition: number;
  readonly errorCode: number;
  readonly highWatermark: string;
  readonly preferredReadReplica: number;
  messages: FetchedMessage[];
}

export interface FetchReply {
  readonly clientSideThrottleTime: number;
  readonly responses: readonly { readonly topicName: string; readonly partitions: readonly FetchedPartition[] }[];
}

/**
 * Reads a Fetch response of versions 4 to 11 for kafkajs. Its own reader decompresses without bound, stops the consumer at
 * a batch that it cannot read, and lets records of aborted transactions through when those overlap.
 */
export async function readFetchReply(bytes: Buffer, version: number): Promise<FetchReply> {
  const reply = new Decoder(bytes);
  const int64 = (): string => reply.readInt64().toString();
  const undecoded: { into: FetchedPartition; batches: Buffer | null; aborted: AbortedTransaction[] }[] = [];

  function readPartition(): FetchedPartition {
    const [partition, errorCode, highWatermark] = [reply.readInt32(), reply.readInt16(), int64()];
    // The last stable offset, and the log's start.
    int64();
    if (version >= 5) int64();
    const aborted = reply.readArray(() => ({ producerId: int64(), firstOffset: Number(int64()) }));
    const preferredReadReplica = version >= 11 ? reply.readInt32() : -1;
    const into = { partition, errorCode, highWatermark, preferredReadReplica, messages: [] };
    undecoded.push({ into, aborted, batches: reply.readBytes() });
    return into;
  }

  const throttleTime = reply.readInt32();
  if (version >= 7) {
    // The error code and the id of a fetch session, which kafkajs never opens.
    reply.readInt16();
    reply.readInt32();
  }
  const responses = reply.readArray(() => ({
    topicName: reply.readString(),
    partitions: reply.readArray(readPartition),
  }));
  // kafkajs shuffles the partitions of each fetch, so none is always the one that the budget leaves out.
  const budget = { ...BUDGET };
  for (const { into, batches, aborted } of undecoded)
    if (batches) into.messages = await readBatches(batches, aborted, budget);
  return { clientSideThrottleTime: version >= 8 ? throttleTime : 0, responses };
}
