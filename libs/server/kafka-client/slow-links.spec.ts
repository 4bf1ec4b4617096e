import { createRequire } from 'node:module';
import { afterEach, beforeEach, expect, it, jest } from '@jest/globals';
import './kafkajs.js';

const require = createRequire(import.meta.url);
const Connection = require('kafkajs/src/network/connection.js');
const { requests } = require('kafkajs/src/protocol/requests/index.js');

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

/** Sends a request on a connection of kafkajs's whose peer says nothing. */
async function send(exchange) {
  const logger = { namespace: () => logger, debug() {}, error() {}, warn() {} };
  const socketFactory = ({ onConnect }) => (void Promise.resolve().then(onConnect), { on() {}, write() {} });
  const connection = new Connection({
    logger,
    socketFactory,
    clientId: 'c',
    requestTimeout: 30_000,
    connectionTimeout: 1000,
  });
  await connection.connect();
  const sent = { connection, error: undefined };
  connection.send(exchange).catch((error) => (sent.error = error.message));
  return sent;
}

it('waits for 5 MB to go out at 20 kB/s, but not for ever', async () => {
  const topicData = [{ topic: 't', partitions: [{ partition: 0, messages: [{ value: Buffer.alloc(5_000_000) }] }] }];
  const sent = await send(requests.Produce.protocol({ version: 7 })({ acks: -1, timeout: 30_000, topicData }));
  await jest.advanceTimersByTimeAsync(250_000);
  expect(sent.error).toBeUndefined();
  await jest.advanceTimersByTimeAsync(40_000);
  expect(sent.error).toContain('timed out');
});

it('waits for a reply for as long as its bytes keep coming', async () => {
  const sent = await send(
    requests.Fetch.protocol({ version: 11 })({
      replicaId: -1,
      maxWaitTime: 1000,
      minBytes: 1,
      maxBytes: 1,
      topics: [],
    }),
  );
  for (let piece = 0; piece < 4; piece++) {
    await jest.advanceTimersByTimeAsync(20_000);
    sent.connection.processData(Buffer.from([0, 1, 0, 0]));
  }
  expect(sent.error).toBeUndefined();
  await jest.advanceTimersByTimeAsync(40_000);
  expect(sent.error).toContain('timed out');
});
