import { expect, it } from '@jest/globals';
import { batchesBySize } from './batches.js';

it('ends a batch at either limit, and lets an item that is too large go alone', () => {
  const batches = batchesBySize([1, 1, 1, 1, 4, 9, 2, 3], (size) => size, 5, 3);
  expect([...batches]).toEqual([[1, 1, 1], [1, 4], [9], [2, 3]]);
});
