import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterEach, expect, it, jest } from '@jest/globals';
import { checkLoop } from './timeouts.js';

/** Takes a step of a loop at each of these times, all in one turn of the event loop. */
function stepAt(times) {
  const clock = jest.spyOn(performance, 'now');
  for (const time of times) {
    clock.mockReturnValue(time);
    checkLoop();
  }
}

afterEach(async () => {
  jest.restoreAllMocks();
  await nextTurn();
});

it('does not blame a short loop for other work that ran before it in the same turn', () => {
  expect(() => stepAt([0, 1, 5000, 5001])).not.toThrow();
});

it.each([10, 5000])('ends a loop that goes on, with steps of %i ms', (step) => {
  expect(() => stepAt(Array.from({ length: 300 }, (_, at) => at * step))).toThrow('it timed out after 2 s');
});
