import { setImmediate } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import { sender } from './requests.js';

// What a query asks of OpenSearch. `test/full/search-suite.test.ts` has what it answers.

it('sends one batch of searches at a time', async () => {
  const running: number[] = [];
  let unanswered = 0;
  async function msearch(bodies) {
    running.push((unanswered += bodies.length));
    await setImmediate();
    unanswered -= bodies.length;
    return bodies;
  }
  const send = sender({ msearch }, 2);
  const answers = await Promise.all([0, 1, 2, 3, 4].map((size) => send({ size })));
  expect([answers.map(({ size }) => size), running]).toEqual([
    [0, 1, 2, 3, 4],
    [2, 2, 1],
  ]);
});
