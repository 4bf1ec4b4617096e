import { expect, it } from '@jest/globals';
import { FrequentReads } from './frequent-reads.js';

const key = (name) => ({ urn: `urn:li:tag:${name}`, aspectName: 'tagProperties', pointId: '' });

it('expects a key once two groups have missed it, unless its value is large', () => {
  const reads = new FrequentReads();
  const found = [{ ...key('large'), value: 'x'.repeat(5000) }];
  reads.note([key('often'), key('once'), key('large')], found);
  expect(reads.keys).toEqual([]);
  reads.note([key('often'), key('large')], found);
  expect(reads.keys).toEqual([key('often')]);
});

it('expects few keys, however many are missed', () => {
  const reads = new FrequentReads();
  for (let at = 0; at < 400; at++) reads.note([key(at >> 1)], []);
  expect(reads.keys).toHaveLength(32);
});
