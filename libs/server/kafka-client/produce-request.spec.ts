import { createRequire } from 'node:module';
import { afterEach, expect, it, jest } from '@jest/globals';
import fc from 'fast-check';
import kafkajs from 'kafkajs';
import { PRODUCER } from './kafkajs.js';
import { produceRequest } from './produce-request.js';

const require = createRequire(import.meta.url);
const theirRequest = require('kafkajs/src/protocol/requests/produce/v7/request.js');
const { requests } = require('kafkajs/src/protocol/requests/index.js');

const NOW = 1_800_000_000_000;
const text = fc.string({ unit: 'grapheme', maxLength: 80 });
const bytes = fc.uint8Array({ maxLength: 300, size: 'max' }).map((array) => Buffer.from(array));
const message = fc.record({
  key: fc.option(text),
  value: fc.option(fc.oneof(bytes, text, fc.constant('表'.repeat(9000)))),
  headers: fc.dictionary(text, text, { maxKeys: 3 }),
});
const partition = fc.record({
  partition: fc.nat(100),
  messages: fc.array(message, { minLength: 1, maxLength: 70, size: 'max' }),
});
const topic = fc.record({ topic: fc.stringMatching(/^[\w.]+$/), partitions: fc.array(partition, { maxLength: 2 }) });
const options = (topicData, rest = {}) => ({ acks: -1, timeout: 30_000, topicData, ...rest });
const one = (extra) => [{ topic: 't', partitions: [{ partition: 0, messages: [{ value: 'v', ...extra }] }] }];

afterEach(() => jest.restoreAllMocks());

it('writes the bytes that kafkajs would', async () => {
  jest.spyOn(Date, 'now').mockReturnValue(NOW);
  await fc.assert(
    fc.asyncProperty(fc.array(topic, { maxLength: 2 }), async (topicData) => {
      const theirs = (await theirRequest(options(topicData)).encode()).buffer;
      expect(produceRequest(options(topicData), NOW).equals(theirs)).toBe(true);
    }),
    { seed: 1, numRuns: 40 },
  );
});

it.each([
  ['compression', options(one(), { compression: 1 })],
  ['a transaction', options(one(), { transactionalId: 'a' })],
  ['idempotence', options(one(), { producerId: '7' })],
  ['a timestamp', options(one({ timestamp: '5' }))],
  ['a repeated header', options(one({ headers: { a: ['1', '2'] } }))],
])('leaves %s to kafkajs', (_what, sent) => {
  expect(produceRequest(sent, NOW)).toBeUndefined();
});

it('is what kafkajs sends', async () => {
  const clock = jest.spyOn(Date, 'now').mockReturnValue(NOW);
  const { request } = requests.Produce.protocol({ version: 7 })(options(one()));
  // kafkajs's own encoder would read the clock only now.
  clock.mockReturnValue(NOW + 1);
  expect((await request.encode()).buffer).toEqual(produceRequest(options(one()), NOW));
});

it("puts a key in the partition that Java's client would", () => {
  const [ours, java] = [PRODUCER.createPartitioner(), kafkajs.Partitioners.DefaultPartitioner()];
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 997 }), (key, count) => {
      const partitionMetadata = Array.from({ length: count }, (_, partitionId) => ({ partitionId, leader: 0 }));
      const record = { topic: 't', partitionMetadata, message: { key, value: null } };
      expect(ours(record)).toBe(java(record));
    }),
    { seed: 1, numRuns: 300 },
  );
});
