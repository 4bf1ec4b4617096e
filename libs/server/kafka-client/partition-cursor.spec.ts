import { expect, it } from '@jest/globals';
import { PartitionCursor, positionOf } from './partition-cursor.js';

const record = (offset: number, text = 'a') => ({
  ...{ topic: 'proposals', partition: 0, offset, timestamp: 1000 },
  ...{ key: null, value: Buffer.from(text), headers: new Map() },
});
const stored = positionOf(record(5));

it('starts a new partition at its oldest record', () => {
  expect(new PartitionCursor(undefined, { low: 3, high: 9 })).toMatchObject({ next: 3, warning: undefined });
});

it('reads the last stored record again, and admits only those after it', () => {
  const cursor = new PartitionCursor(stored, { low: 0, high: 9 });
  expect(cursor.next).toBe(5);
  expect(cursor.admit([record(5), record(6)])).toEqual([record(6)]);
});

it('admits no record that is delivered again', () => {
  const cursor = new PartitionCursor(undefined, { low: 0, high: 9 });
  cursor.committed(stored);
  expect(cursor.admit([record(5), record(6)])).toBeUndefined();
});

it.each([record(5, 'other'), { ...record(5), timestamp: 2000 }])(
  'starts again when another record has the stored offset',
  (other) => {
    const cursor = new PartitionCursor(stored, { low: 0, high: 9 });
    expect(cursor.admit([other])).toBeUndefined();
    expect(new PartitionCursor(stored, { low: 0, high: 9 }, cursor)).toMatchObject({ next: 0, stored });
    // Unless another consumer has already done so.
    expect(new PartitionCursor(positionOf(record(2)), { low: 0, high: 9 }, cursor).next).toBe(2);
  },
);

it('starts again when the topic no longer reaches the stored offset', () => {
  expect(new PartitionCursor(stored, { low: 0, high: 5 })).toMatchObject({
    next: 0,
    warning: expect.stringContaining('re-created'),
  });
});

it('goes on after retention, and says what it took unread', () => {
  expect(new PartitionCursor(stored, { low: 6, high: 9 })).toMatchObject({ next: 6, warning: undefined });
  expect(new PartitionCursor(stored, { low: 8, high: 9 }).warning).toContain('offsets 6 to 7');
});

it('says what retention took from a partition of which nothing was stored yet', () => {
  const earlier = new PartitionCursor(undefined, { low: 0, high: 0 });
  expect(new PartitionCursor(undefined, { low: 3, high: 9 }, earlier).warning).toContain('offsets 0 to 2');
});

it('does not take a batch that was read once, and is now past a limit, for another topic', () => {
  const batch = { ...record(5, 'the whole batch'), unreadable: 'too large' };
  expect(new PartitionCursor(stored, { low: 0, high: 9 }).admit([batch, record(6)])).toEqual([record(6)]);
});
