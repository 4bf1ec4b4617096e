import { expect, it } from '@jest/globals';
import { withRollbacks } from './rollback-state.js';

/** Each rollback is `[its run, the run that it undid]`, and they end at sequences 20, 30 and so on. */
function stateAfter(rollbacks, lastSequence = 10) {
  const logged = rollbacks.map(([runId, rollbackOf], at) => ({ runId, rollbackOf, lastSequence: 20 + 10 * at }));
  return withRollbacks([{ runId: 'night', lastSequence }], logged)[0].state;
}

it('follows rollbacks of rollbacks', () => {
  const chain = [
    ['a', 'night'],
    ['b', 'a'],
    ['c', 'b'],
  ];
  expect([0, 1, 2, 3].map((count) => stateAfter(chain.slice(0, count)))).toEqual([
    undefined,
    'rolledBack',
    'reinstated',
    'rolledBack',
  ]);
});

it('says that a run went on after its rollback, until that too is rolled back', () => {
  const first = ['a', 'night'];
  expect([stateAfter([first], 25), stateAfter([first, ['b', 'night']], 25)]).toEqual(['wentOn', 'rolledBack']);
});
