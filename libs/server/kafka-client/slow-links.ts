import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

export const REQUEST_TIMEOUT_MS = 30_000;
/** The slowest link that a large request is waited for on. */
const MIN_BYTES_PER_SECOND = 20_000;

interface Connection {
  readonly requestQueue: { readonly inflight: ReadonlyMap<number, { sentAt: number }> };
  processData: (this: Connection, bytes: Buffer) => void;
}

interface Runner {
  readonly heartbeatInterval: number;
  readonly consumerGroup: { heartbeat(options: { interval: number }): Promise<void> };
  fetch: (this: Runner, nodeId: string) => Promise<unknown>;
}

/** Buffers along the way hide how far a request has got, so its size must decide. */
export function sendTimeoutMs(bytes: number): number {
  return REQUEST_TIMEOUT_MS + Math.ceil((1000 * bytes) / MIN_BYTES_PER_SECOND);
}

/** A timeout then counts from the last bytes that arrived. Otherwise a reply that takes too long is asked for for ever. */
export function waitWhileRepliesArrive(): void {
  const { prototype } = require('kafkajs/src/network/connection.js') as { prototype: Connection };
  const { processData } = prototype;
  prototype.processData = function (bytes) {
    for (const request of this.requestQueue.inflight.values()) request.sentAt = Date.now();
    processData.call(this, bytes);
  };
}

/** Otherwise a long fetch evicts the consumer, which rejoins and starts with the same fetch. */
export function heartbeatWhileFetching(): void {
  const { prototype } = require('kafkajs/src/consumer/runner.js') as { prototype: Runner };
  const { fetch } = prototype;
  prototype.fetch = function (nodeId) {
    const interval = this.heartbeatInterval;
    // A failed beat means a rebalance, which kafkajs notices itself after the fetch.
    const beats = setInterval(
      () => void this.consumerGroup.heartbeat({ interval }).catch(() => undefined),
      2 * interval,
    );
    return fetch.call(this, nodeId).finally(() => clearInterval(beats));
  };
}
