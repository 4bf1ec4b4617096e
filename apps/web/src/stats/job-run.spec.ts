import { expect, it } from '@jest/globals';
import { summaryOf } from './job-run.js';

const start = (timestampMillis: number) => ({ timestampMillis, status: 'STARTED' });
const end = (timestampMillis: number, type: string, rest = {}) => ({
  timestampMillis,
  status: 'COMPLETE',
  result: { type },
  ...rest,
});

it.each([
  ['no event', [], { label: 'No result' }],
  ['an end alone', [end(9, 'SKIPPED')], { label: 'Skipped', time: 9 }],
  ['a retry under way', [start(1), end(2, 'UP_FOR_RETRY'), start(5)], { label: 'Started', time: 5 }],
  [
    'a retry that worked',
    [start(1), end(2, 'FAILURE'), start(5), end(9, 'SUCCESS')],
    { label: 'Succeeded', tone: 'good', time: 5, duration: 4 },
  ],
  [
    'a start and an end at one time, with a stated duration',
    [end(5, 'FAILURE', { durationMillis: 70 }), start(5)],
    { label: 'Failed', tone: 'danger', time: 5, duration: 70 },
  ],
])('sums up %s', (_name, events, summary) => {
  expect(summaryOf(events)).toEqual(summary);
});
