import type { Message } from 'kafkajs';
import { ByteWriter } from '#base/bytes';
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

  const out = new ByteWriter(all.reduce((bytes, { value }) => bytes + (value?.length ?? 0) + 1024, 1024));
  out.fixed(2, NONE).fixed(2, acks).fixed(4, timeout).fixed(4, topicData.length);
  for (const { topic, partitions } of topicData) {
    out.fixed(2, Buffer.byteLength(topic)).raw(topic).fixed(4, partitions.length);
    for (const { partition, messages } of partitions)
      out.fixed(4, partition).preceded(lengthOf, () => writeBatch(out, messages, now));
  }
  return out.written;
}

function isPlain({ timestamp, headers }: Message): boolean {
  return timestamp === undefined && !Object.values(headers ?? {}).some(Array.isArray);
}

const lengthOf = (bytes: Buffer): number => bytes.length;

function writeBatch(out: ByteWriter, messages: readonly Message[], now: number): void {
  const [firstOffset, leaderEpoch, attributes, producerEpoch, firstSequence] = [0, 0, 0, 0, 0];
  const [firstTime, lastTime, producerId] = [now, now, NONE];
  const int64 = (number: number): ByteWriter => out.fixed(2, number < 0 ? -1 : 0).fixed(6, number);
  int64(firstOffset).preceded(lengthOf, () => {
    out.fixed(4, leaderEpoch).fixed(1, RECORD_FORMAT);
    out.preceded(crc32c, () => {
      out.fixed(2, attributes).fixed(4, messages.length - 1);
      [firstTime, lastTime, producerId].forEach(int64);
      out.fixed(2, producerEpoch).fixed(4, firstSequence).fixed(4, messages.length);
      const record = new ByteWriter(4096);
      for (const [offset, message] of messages.entries()) out.counted(recordOf(record, message, offset));
    });
  });
}

function recordOf(out: ByteWriter, { key, value, headers = {} }: Message, offset: number): Buffer {
  const names = Object.keys(headers);
  out.clear();
  // The two zeros are the attributes and the time since the batch's first record.
  out.long(0).long(0).long(offset);
  writeField(out, key);
  writeField(out, value);
  out.long(names.length);
  for (const name of names) writeField(out.counted(name), headers[name] as Bytes);
  return out.written;
}

function writeField(out: ByteWriter, bytes: Bytes): void {
  if (bytes == null) out.long(NONE);
  else out.counted(bytes);
}
