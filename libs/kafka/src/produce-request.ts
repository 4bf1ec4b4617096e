import type { Message } from 'kafkajs';
import { crc32c } from './hashes.js';

/** What kafkajs hands to its own encoder. */
export interface ProduceOptions {
  readonly acks: number;
  readonly timeout: number;
  readonly compression?: number;
  readonly transactionalId?: string | null;
  readonly producerId?: { toString(): string };
  readonly topicData: readonly {
    readonly topic: string;
    readonly partitions: readonly { readonly partition: number; readonly messages: readonly Message[] }[];
  }[];
}

type Bytes = Buffer | string | null | undefined;

const NONE = -1;
const RECORD_FORMAT = 2;

/**
 * The body of a Produce request of versions 3 to 7, in one buffer. Gives nothing for what Cadastre never sends:
 * compression, transactions, idempotence, timestamps of the sender's own and repeated headers.
 */
export function produceRequest(options: ProduceOptions, now: number): Buffer | undefined {
  const { acks, timeout, compression, transactionalId, producerId = NONE, topicData } = options;
  const all = topicData.flatMap(({ partitions }) => partitions.flatMap(({ messages }) => messages));
  if (compression || transactionalId || Number(producerId.toString()) !== NONE || !all.every(isPlain)) return undefined;

  const out = new Output(all.reduce((bytes, { value }) => bytes + (value?.length ?? 0) + 1024, 1024));
  out.int(2, NONE).int(2, acks).int(4, timeout).int(4, topicData.length);
  for (const { topic, partitions } of topicData) {
    out.int(2, Buffer.byteLength(topic)).raw(topic).int(4, partitions.length);
    for (const { partition, messages } of partitions)
      out.int(4, partition).preceded(lengthOf, () => writeBatch(out, messages, now));
  }
  return out.written;
}

function isPlain({ timestamp, headers }: Message): boolean {
  return timestamp === undefined && !Object.values(headers ?? {}).some(Array.isArray);
}

const lengthOf = (bytes: Buffer): number => bytes.length;

function writeBatch(out: Output, messages: readonly Message[], now: number): void {
  const [firstOffset, leaderEpoch, attributes, producerEpoch, firstSequence] = [0, 0, 0, 0, 0];
  out.long(firstOffset).preceded(lengthOf, () => {
    out.int(4, leaderEpoch).int(1, RECORD_FORMAT);
    out.preceded(crc32c, () => {
      out.int(2, attributes).int(4, messages.length - 1);
      out.long(now).long(now).long(NONE).int(2, producerEpoch).int(4, firstSequence).int(4, messages.length);
      messages.forEach((message, offset) => writeRecord(out, message, offset));
    });
  });
}

function writeRecord(out: Output, { key, value, headers = {} }: Message, offset: number): void {
  const pairs = Object.entries(headers) as [string, Bytes][];
  let size = 2 + varintSize(offset) + fieldSize(key) + fieldSize(value) + varintSize(pairs.length);
  for (const [name, text] of pairs) size += fieldSize(name) + fieldSize(text);
  // The two zeros are the attributes and the time since the batch's first record.
  out.varint(size).int(2, 0).varint(offset).field(key).field(value).varint(pairs.length);
  for (const [name, text] of pairs) out.field(name).field(text);
}

const zigzag = (number: number): number => ((number << 1) ^ (number >> 31)) >>> 0;
const varintSize = (number: number): number => Math.ceil((32 - Math.clz32(zigzag(number) | 1)) / 7);

function fieldSize(bytes: Bytes): number {
  const length = bytes == null ? NONE : Buffer.byteLength(bytes);
  return varintSize(length) + Math.max(length, 0);
}

/** A buffer that grows, with Kafka's primitive types. */
class Output {
  private buffer: Buffer;
  private at = 0;

  constructor(capacity: number) {
    this.buffer = Buffer.allocUnsafe(capacity);
  }

  get written(): Buffer {
    return this.buffer.subarray(0, this.at);
  }

  int(width: number, number: number): this {
    this.at = this.room(width).writeIntBE(number, this.at, width);
    return this;
  }

  long(number: number): this {
    this.at = this.room(8).writeBigInt64BE(BigInt(number), this.at);
    return this;
  }

  varint(number: number): this {
    const buffer = this.room(5);
    let rest = zigzag(number);
    for (; rest > 0x7f; rest >>>= 7) buffer[this.at++] = rest | 0x80;
    buffer[this.at++] = rest;
    return this;
  }

  raw(bytes: Buffer | string, length = Buffer.byteLength(bytes)): this {
    if (typeof bytes === 'string') this.room(length).write(bytes, this.at);
    else this.room(length).set(bytes, this.at);
    this.at += length;
    return this;
  }

  field(bytes: Bytes): this {
    if (bytes == null) return this.varint(NONE);
    const length = Buffer.byteLength(bytes);
    return this.varint(length).raw(bytes, length);
  }

  /** Runs `write`, and puts four bytes that describe its output in front of it. */
  preceded(describe: (bytes: Buffer) => number, write: () => void): void {
    const start = this.int(4, 0).at;
    write();
    this.buffer.writeUInt32BE(describe(this.buffer.subarray(start, this.at)), start - 4);
  }

  private room(bytes: number): Buffer {
    if (this.at + bytes > this.buffer.length) this.buffer = Buffer.concat([this.written], 2 * (this.at + bytes));
    return this.buffer;
  }
}
