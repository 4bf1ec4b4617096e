import { createRequire } from 'node:module';
import { expect, it } from '@jest/globals';
import './kafkajs.js';

const RequestQueue = createRequire(import.meta.url)('kafkajs/src/network/requestQueue/index.js');

it("arms kafkajs's timer only while a request waits", () => {
  const queue = new RequestQueue({ maxInFlightRequests: 0, requestTimeout: 1000 });
  queue.checkPendingRequests();
  expect(queue.throttleCheckTimeoutId).toBeNull();

  queue.pending.push({});
  queue.checkPendingRequests();
  expect(queue.throttleCheckTimeoutId).not.toBeNull();
  queue.destroy();
});
