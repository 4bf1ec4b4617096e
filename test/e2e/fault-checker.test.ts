import { describe, expect, it } from '@jest/globals';
import { seeded } from '../../bench/catalog.js';
import { COUNTER, violations, WAYS } from '../faults/checker.js';
import { deal } from '../faults/deal.js';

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
const lost = change(3, 3, { id: 'lost' });
const record = ({ urn, sequence, id, value }) => ({
  urn,
  partition: 0,
  epoch: 0,
  sequence,
  id,
  bytes: Buffer.from(`<${value}>`),
});
const published = (...sequences) => sequences.map((sequence) => record(change(sequence)));
const read = (rest) => ({ server: 's', way: 'key', acknowledged: 2, sent: 2, seen: [2, 2], warned: false, ...rest });
const delivery = (id, ...sequences) => ({ subscription: 'counts', id, changes: sequences.map((each) => change(each)) });
const sound = {
  log: [change(1), change(2)],
  undone: [lost],
  stored: { changes: [change(2)], trimmedThrough: 2 },
  purged: new Set(),
  acknowledged: [
    { urn: 'u', count: 2, writer: 'w' },
    { urn: 'u', count: 3, writer: 'w', undone: true },
  ],
  reads: [...WAYS.map((way) => read({ way })), read({ seen: [1, 1], warned: true })],
  failedReads: [{ server: 's', way: 'key', why: 'refused', excuse: 'kill-broker' }],
  published: [...published(1, 2, 1), record(lost)],
  delivered: [delivery('a', 1), delivery('a', 1), { ...delivery('b'), changes: [lost] }, delivery('c', 2)],
  rejections: [],
};

describe('the checker of the fault tests', () => {
  it('passes a sound history, with a trim, a restore, a redelivery, a warned read and an excused one', () => {
    expect(violations(sound)).toEqual([]);
  });

  it('passes a sequence that is used again in a new epoch', () => {
    const records = [...published(1), record(lost), { ...record(change(2)), epoch: 1 }];
    expect(violations({ ...sound, published: records })).toEqual([]);
  });

  it.each([
    [/gap before 3/, { log: [change(1), change(3, 2)] }],
    [/does not chain/, { log: [change(1), change(2, 2, { previousId: 'other' })] }],
    [/time goes back/, { log: [change(1), change(2, 2, { time: 0 })] }],
    [/follower saw/, { stored: { changes: [change(2, 2, { id: 'other' })], trimmedThrough: 2 } }],
    [/another value/, { stored: { changes: [change(2, 7)], trimmedThrough: 2 } }],
    [/change 1 is gone/, { stored: { changes: [change(2)], trimmedThrough: 0 } }],
    [/change 2 is gone/, { stored: { changes: [], trimmedThrough: 2 } }],
    [/after a purge/, { purged: new Set(['u']) }],
    [/the log disagrees/, { log: [change(1)] }],
    [/the log disagrees/, { acknowledged: [{ urn: 'u', count: 2, writer: 'a second winner' }] }],
    [/the log disagrees/, { acknowledged: [{ urn: 'u', count: 4, writer: 'w', undone: true }] }],
    [/doubled/, { log: [change(1), change(2), change(3, 1)] }],
    [/was rejected/, { rejections: ['why'] }],
    [/part of a request/, { reads: [read({ seen: [1, 2], warned: true })] }],
    [/search read of s saw 1 after 2/, { reads: [read({ way: 'search', seen: [1, 1] })] }],
    [/saw 3, which is not in this log/, { reads: [read({ seen: [3, 3] })] }],
    [/no lineage read was answered/, { reads: [read({ way: 'lineage', warned: true })] }],
    [/no fault explains it: refused/, { failedReads: [{ server: 's', way: 'key', why: 'refused' }] }],
    [/after a later one/, { published: published(2, 1) }],
    [/never reached Kafka/, { published: published(1) }],
    [/2 never reached Kafka/, { published: [...published(1), record({ ...lost, sequence: 2 })] }],
    [/change 3 that is not in the log/, { published: published(1, 2, 3) }],
    [/manual skips change 2/, { published: [...published(1), record(lost), ...published(2)] }],
    [/without its value/, { published: [record(change(1, 7))] }],
    [/counts was owed 2 2 u, and got nothing more/, { delivered: [delivery('a', 1)] }],
    [/counts was owed 1 1 u, and got 2/, { delivered: [delivery('a', 2), delivery('b', 1)] }],
    [/pair was owed nothing more/, { delivered: [{ ...delivery('a', 1), subscription: 'pair' }] }],
    [/other changes under the id a/, { delivered: [delivery('a', 1), delivery('a', 1, 2)] }],
    [/again under the new id b/, { undone: [], delivered: [delivery('a', 1), delivery('b', 1, 2)] }],
  ])('reports %s', (violation, damage) => {
    expect(violations({ ...sound, ...damage })).toContainEqual(expect.stringMatching(violation));
  });
});

describe('the deal of faults', () => {
  const kinds = { a: { every: 1 }, b: { every: 1 }, long: { every: 3 } };

  it('covers every kind however few rounds are asked for, in an order that the seed chooses', () => {
    const deals = Array.from({ length: 20 }, (_, seed) => deal(kinds, 1, seeded(seed)));
    for (const dealt of deals) expect(dealt.toSorted()).toEqual(['a', 'b', 'long']);
    expect(new Set(deals.map(String)).size).toBeGreaterThan(1);
    expect(deal(kinds, 1, seeded(7))).toEqual(deals[7]);
  });

  it('deals again, and long kinds less often', () => {
    expect(deal(kinds, 10, seeded(1)).toSorted().join(' ')).toBe('a a a a b b b b long long');
  });
});
