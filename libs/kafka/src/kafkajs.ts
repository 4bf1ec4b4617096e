import { createRequire } from 'node:module';
// Its named exports type-check but are not there at run time.
import kafkajs from 'kafkajs';
import { decompressLz4, decompressSnappy, decompressZstd } from './codecs.js';

interface RequestQueue {
  readonly pending: readonly unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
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
  const require = createRequire(import.meta.url);
  const { prototype } = require('kafkajs/src/network/requestQueue/index.js') as { prototype: RequestQueue };
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function () {
    if (this.pending.length > 0) schedule.call(this);
  };
}

addCodecs();
stopIdleTimer();

export const { Kafka, logLevel } = kafkajs;

/** Java's partitioner, so a URN goes where DataHub's server would put it. */
export const PRODUCER = {
  createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
  allowAutoTopicCreation: false,
};
