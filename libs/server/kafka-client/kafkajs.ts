import { createRequire } from 'node:module';
// Its named exports type-check but are not there at run time.
import kafkajs from 'kafkajs';
import { decompressLz4, decompressSnappy, decompressZstd } from './codecs.js';
import { murmur2 } from './hashes.js';
import { produceRequest, type ProduceOptions } from './produce-request.js';

const require = createRequire(import.meta.url);

interface RequestQueue {
  readonly pending: readonly unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

interface ProduceApi {
  protocol: (wanted: { version: number }) => (options: ProduceOptions) => { request: { encode(): Promise<unknown> } };
}

/** kafkajs knows only gzip, and one batch in another codec would stop its consumer for good. */
function addCodecs(): void {
  const { Snappy, LZ4, ZSTD } = kafkajs.CompressionTypes;
  const reader = (decompress: (bytes: Buffer) => Buffer) => () => ({ decompress });
  Object.assign(kafkajs.CompressionCodecs, {
    [Snappy]: reader(decompressSnappy),
    [LZ4]: reader(decompressLz4),
    [ZSTD]: reader(decompressZstd),
  });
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
    return exchange;
  };
}

addCodecs();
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
