import { describe, expect, it } from '@jest/globals';
import { COUNTER, violations } from '../faults/checker.js';

const change = (sequence, count = sequence, rest = {}) => ({
  sequence,
  id: `id${sequence}`,
  previousId: sequence === 1 ? '' : `id${sequence - 1}`,
  kind: 'aspect',
  time: sequence,
  actor: 'someone',
  urn: 'u',
  aspectName: COUNTER,
  value: JSON.stringify({ description: String(count), name: 'w' }),
  ...rest,
});
const published = (...sequences) => sequences.map((sequence) => ({ urn: 'u', sequence }));
const sound = {
  log: [change(1), change(2)],
  acknowledged: [{ urn: 'u', count: 2, writer: 'w' }],
  reads: [
    { acknowledged: 2, seen: [2, 2], warned: false },
    { acknowledged: 2, seen: [1, 1], warned: true },
  ],
  followed: [change(1)],
  published: published(1, 2, 1),
  rejections: [],
};

describe('the checker of the fault tests', () => {
  it('passes a sound history, with a redelivery and a read that was warned', () => {
    expect(violations(sound)).toEqual([]);
  });

  it.each([
    [/gap before 3/, { log: [change(1), change(3, 2)] }],
    [/does not chain/, { log: [change(1), change(2, 2, { previousId: 'other' })] }],
    [/time goes back/, { log: [change(1), change(2, 2, { time: 0 })] }],
    [/follower saw/, { followed: [change(1, 1, { id: 'undone' })] }],
    [/the log disagrees/, { log: [change(1)] }],
    [/the log disagrees/, { acknowledged: [{ urn: 'u', count: 2, writer: 'a second winner' }] }],
    [/doubled/, { log: [change(1), change(2), change(3, 1)] }],
    [/was rejected/, { rejections: ['why'] }],
    [/part of a request/, { reads: [{ acknowledged: 0, seen: [1, 2], warned: true }] }],
    [/saw 1 after 2/, { reads: [{ acknowledged: 2, seen: [1, 1], warned: false }] }],
    [/after a later one/, { published: published(2, 1) }],
    [/never reached Kafka/, { published: published(1) }],
  ])('reports %s', (violation, damage) => {
    expect(violations({ ...sound, ...damage })).toContainEqual(expect.stringMatching(violation));
  });
});
