import { LIMITS, messageOf } from '#base/errors';
import { CODECS, OverLimit } from './codecs.js';
import { Decoder, readMessageSet } from './kafkajs-decoder.js';

/** Where a batch's fields are. The first three are there in every format. */
const AT = {
  offset: 0,
  length: 8,
  format: 16,
  attributes: 21,
  lastOffsetDelta: 23,
  firstTime: 27,
  lastTime: 35,
  producer: 43,
  count: 57,
  records: 61,
};
const ATTRIBUTE = { codec: 0x07, logAppendTime: 0x08, transactional: 0x10, control: 0x20 };
const RECORD_FORMAT = 2;
const ABORT_MARKER = 0;
/** Cadastre reads only its own few headers. */
const MAX_HEADERS = 64;

/** A record as kafkajs's consumer takes it. */
export interface FetchedMessage {
  readonly offset: string;
  readonly timestamp: string;
  readonly key: Buffer | null;
  readonly value: Buffer | null;
  readonly headers?: Readonly<Record<string, { toString(): string } | null | undefined>>;
  /** The consumer passes its offset, and hands it to nobody. */
  readonly isControlRecord?: boolean;
  /** As in `ReceivedRecord`. */
  readonly unreadable?: string;
}

export interface AbortedTransaction {
  readonly producerId: string;
  readonly firstOffset: number;
}

/** What one fetch may still decode. The batch that uses it up is the last, and the rest is fetched again. */
export interface Budget {
  bytes: number;
  records: number;
}

/** The committed records in what one partition gave to a fetch. No content makes it throw. */
export async function readBatches(
  bytes: Buffer,
  aborted: readonly AbortedTransaction[],
  budget: Budget,
): Promise<FetchedMessage[]> {
  // Kafka lists transactions in the order of their aborts, not of their starts.
  const ahead = aborted.toSorted((a, b) => b.firstOffset - a.firstOffset);
  const aborting = new Set<string>();

  function isCommittedData(batch: Buffer): boolean {
    for (let next; (next = ahead.at(-1)) && next.firstOffset <= lastOffsetOf(batch); ahead.pop())
      aborting.add(next.producerId);
    const attributes = batch.readInt16BE(AT.attributes);
    const producerId = String(batch.readBigInt64BE(AT.producer));
    if (!(attributes & ATTRIBUTE.control)) return !(attributes & ATTRIBUTE.transactional && aborting.has(producerId));
    if (recordsOf(batch, batch.subarray(AT.records))[0]?.key?.readInt16BE(2) === ABORT_MARKER)
      aborting.delete(producerId);
    return false;
  }

  const messages: FetchedMessage[][] = [];
  for (const batch of wholeBatches(bytes)) {
    if (budget.bytes <= 0 || budget.records <= 0) break;
    let records: FetchedMessage[];
    try {
      if (isOldFormat(batch)) records = await readOldBatch(batch, budget);
      else records = isCommittedData(batch) ? await readBatch(batch, budget) : [];
    } catch (error) {
      budget.bytes = 0;
      records = [unreadable(batch, error)];
    }
    budget.records -= records.length;
    messages.push(records);
    // Without a record at its end, the consumer would fetch a skipped or compacted batch for ever.
    if (Number(records.at(-1)?.offset) !== lastOffsetOf(batch))
      messages.push([{ ...endOf(batch), isControlRecord: true }]);
  }
  return messages.flat();
}

/** Kafka cuts the last batch short at the size that was asked for. */
function* wholeBatches(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at + AT.format < bytes.length;) {
    const end = at + AT.length + 4 + bytes.readUInt32BE(at + AT.length);
    if (end > bytes.length) return;
    yield bytes.subarray(at, end);
    at = end;
  }
}

async function readBatch(batch: Buffer, budget: Budget): Promise<FetchedMessage[]> {
  if (batch.readInt32BE(AT.count) > LIMITS.kafkaBatchRecords)
    throw new OverLimit(`over the limit of ${LIMITS.kafkaBatchRecords} records`);
  if (batch.readInt32BE(AT.count) <= 0) return [];
  const codec = batch.readInt16BE(AT.attributes) & ATTRIBUTE.codec;
  const body =
    codec === 0
      ? batch.subarray(AT.records)
      : await CODECS[codec]?.(batch.subarray(AT.records), LIMITS.kafkaBatchBytes);
  if (!body) throw new Error(`its codec, ${codec}, is unknown`);
  budget.bytes -= body.length;
  return recordsOf(batch, body);
}

async function readOldBatch(batch: Buffer, budget: Budget): Promise<FetchedMessage[]> {
  const messages = await readMessageSet(new Decoder(batch), batch.length);
  for (const { key, value } of messages) budget.bytes -= (key?.length ?? 0) + (value?.length ?? 0);
  return messages;
}

function recordsOf(batch: Buffer, body: Buffer): FetchedMessage[] {
  const [firstOffset, firstTime] = [int64(batch, AT.offset), batch.readBigInt64BE(AT.firstTime)];
  const appendTime =
    batch.readInt16BE(AT.attributes) & ATTRIBUTE.logAppendTime ? batch.readBigInt64BE(AT.lastTime) : undefined;
  const records = new Decoder(body);
  return Array.from({ length: batch.readInt32BE(AT.count) }, () => {
    const record = new Decoder(records.readVarIntBytes() ?? Buffer.alloc(0));
    record.readInt8();
    const time = firstTime + BigInt(record.readVarLong().toString());
    const offset = String(firstOffset + record.readVarInt());
    const [key, value] = [record.readVarIntBytes(), record.readVarIntBytes()];
    const headers: Record<string, Buffer | null> = {};
    for (let left = Math.min(record.readVarInt(), MAX_HEADERS); left > 0; left--) {
      const [name, content] = [record.readVarIntString(), record.readVarIntBytes()];
      if (name !== null && name !== '__proto__') headers[name] = content;
    }
    return { offset, timestamp: String(appendTime ?? time), key, value, headers };
  });
}

function unreadable(batch: Buffer, error: unknown): FetchedMessage {
  const [first, last] = [int64(batch, AT.offset), lastOffsetOf(batch)];
  const which = first === last ? 'its batch' : `the batch of offsets ${first} to ${last}`;
  const why = error instanceof OverLimit ? `is ${error.message}` : `cannot be read: ${messageOf(error)}`;
  return { ...endOf(batch), value: batch, unreadable: `${which} ${why}` };
}

function endOf(batch: Buffer): FetchedMessage {
  const timestamp = isOldFormat(batch) ? '0' : String(batch.readBigInt64BE(AT.lastTime));
  return { offset: String(lastOffsetOf(batch)), timestamp, key: null, value: null };
}

/** An old batch has the offset of its last record, and a new one that of its first. */
function lastOffsetOf(batch: Buffer): number {
  return int64(batch, AT.offset) + (isOldFormat(batch) ? 0 : batch.readInt32BE(AT.lastOffsetDelta));
}

const isOldFormat = (batch: Buffer): boolean => batch.readInt8(AT.format) < RECORD_FORMAT;
const int64 = (batch: Buffer, at: number): number => Number(batch.readBigInt64BE(at));
