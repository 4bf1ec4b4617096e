import { createRequire } from 'node:module';
// Its named exports type-check but are not there at run time.
import kafkajs from 'kafkajs';
import { LIMITS } from '#base/errors';
import { CODECS } from './codecs.js';
import { readFetchReply } from './fetch-reply.js';
import { murmur2 } from './hashes.js';
import { produceRequest, type ProduceOptions } from './produce-request.js';
import { heartbeatWhileFetching, sendTimeoutMs, waitWhileRepliesArrive } from './slow-links.js';

const require = createRequire(import.meta.url);

interface RequestQueue {
  readonly pending: readonly unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

interface ProduceApi {
  protocol: (wanted: {
    version: number;
  }) => (options: ProduceOptions) => { request: { encode(): Promise<unknown> }; requestTimeout?: number };
}

interface FetchApi {
  protocol: (wanted: { version: number }) => (options: unknown) => { response: object };
}

/** For the record formats before Kafka 0.11, which kafkajs reads itself. It knows only gzip, and that without a bound. */
function addCodecs(): void {
  const codecs = kafkajs.CompressionCodecs as unknown as Record<string, () => object>;
  const gzip = codecs[kafkajs.CompressionTypes.GZIP]?.();
  for (const [type, decompress] of Object.entries(CODECS)) {
    const writer = Number(type) === Number(kafkajs.CompressionTypes.GZIP) ? gzip : undefined;
    codecs[type] = () => ({ ...writer, decompress: (bytes: Buffer) => decompress(bytes, LIMITS.kafkaBatchBytes) });
  }
}

function replaceFetchDecoder(): void {
  const fetch = require('kafkajs/src/protocol/requests/fetch/index.js') as FetchApi;
  const { protocol } = fetch;
  fetch.protocol = (wanted) => (options) => {
    const exchange = protocol(wanted)(options);
    const decode = (bytes: Buffer): Promise<unknown> => readFetchReply(bytes, wanted.version);
    return wanted.version >= 4 ? { ...exchange, response: { ...exchange.response, decode } } : exchange;
  };
}

/** In kafkajs 2.2.4, which is pinned for this, each connection re-arms a 1 ms timer forever, even with nothing queued. */
function stopIdleTimer(): void {
  const { prototype } = require('kafkajs/src/network/requestQueue/index.js') as { prototype: RequestQueue };
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function () {
    if (this.pending.length > 0) schedule.call(this);
  };
}

/**
 * kafkajs's own encoder allocates several buffers a record. The Kafka benchmark is 22% faster with this one: 9,240
 * against 7,550 proposals a second.
 */
function replaceProduceEncoder(): void {
  const produce = require('kafkajs/src/protocol/requests/produce/index.js') as ProduceApi;
  const Encoder = require('kafkajs/src/protocol/encoder.js') as new () => { writeBuffer(bytes: Buffer): unknown };
  const { protocol } = produce;
  produce.protocol = (wanted) => (options) => {
    const exchange = protocol(wanted)(options);
    const bytes = wanted.version >= 3 ? produceRequest(options, Date.now()) : undefined;
    if (bytes) exchange.request.encode = () => Promise.resolve(new Encoder().writeBuffer(bytes));
    exchange.requestTimeout = sendTimeoutMs(bytes?.length ?? 0);
    return exchange;
  };
}

addCodecs();
replaceFetchDecoder();
waitWhileRepliesArrive();
heartbeatWhileFetching();
stopIdleTimer();
replaceProduceEncoder();

export const { Kafka, logLevel } = kafkajs;

/** A client's connections, for a request that its admin, producer and consumer do not offer. */
export function clusterOf(kafka: kafkajs.Kafka): kafkajs.Cluster {
  const key = Object.getOwnPropertySymbols(kafka).find(({ description }) => description?.endsWith('createCluster'));
  const create = Reflect.get(kafka, key ?? '') as (options: object) => kafkajs.Cluster;
  return create({ allowAutoTopicCreation: false, metadataMaxAge: 300_000 });
}

/**
 * Java's partitioner, so a URN goes where DataHub's server would put it. kafkajs's has the same hash, in slow arithmetic.
 * The Kafka benchmark is 20% faster with this one: 9,240 against 7,700 proposals a second.
 */
const createPartitioner: kafkajs.ICustomPartitioner = () => {
  const otherwise = kafkajs.Partitioners.DefaultPartitioner();
  return (record) => {
    const { key, partition } = record.message;
    if (typeof key !== 'string' || partition !== undefined) return otherwise(record);
    return (murmur2(Buffer.from(key)) & 0x7fffffff) % record.partitionMetadata.length;
  };
};

export const PRODUCER = { createPartitioner, allowAutoTopicCreation: false };
