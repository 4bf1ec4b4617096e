import { expect, it } from '@jest/globals';
import { HeadWatch } from './head-watch.js';

it('wakes a waiter when a read finds a commit that nobody announced', async () => {
  const watch = new HeadWatch(undefined);
  watch.announce(5);
  const waiting = watch.wait(5, 3_600_000);
  watch.correct(6, 5);
  await waiting;
  expect(watch.announced).toBe(6);
});

it('goes back after a restore, but not for a read that a commit overtook', () => {
  const watch = new HeadWatch(undefined);
  watch.announce(9);
  watch.correct(8, 8);
  expect(watch.announced).toBe(9);
  watch.correct(3, 9);
  expect(watch.announced).toBe(3);
});
