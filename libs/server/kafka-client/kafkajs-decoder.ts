import { createRequire } from 'node:module';
import type { KafkaMessage } from 'kafkajs';

const require = createRequire(import.meta.url);

/** kafkajs's reader of the protocol's primitive types. */
export interface Decoder {
  readInt8(): number;
  readInt16(): number;
  readInt32(): number;
  readInt64(): { toString(): string };
  readVarInt(): number;
  readVarLong(): { toString(): string };
  readString(): string;
  readBytes(): Buffer | null;
  readVarIntBytes(): Buffer | null;
  readVarIntString(): string | null;
  readArray<T>(readItem: () => T): T[];
}

export const Decoder = require('kafkajs/src/protocol/decoder.js') as new (bytes: Buffer) => Decoder;

/** Reads records in the formats of Kafka before 0.11. */
export const readMessageSet = require('kafkajs/src/protocol/messageSet/decoder.js') as (
  decoder: Decoder,
  bytes: number,
) => Promise<KafkaMessage[]>;
