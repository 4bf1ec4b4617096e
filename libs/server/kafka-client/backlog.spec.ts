import { expect, it } from '@jest/globals';
import { skipBacklog } from './backlog.js';
import { PartitionCursor, startAt } from './partition-cursor.js';

/** The offsets at which the partitions are read, after a start that finds them with these ends. */
async function startsAfter(positions, ends: number[]) {
  const streams = {
    position: async (stream) => positions[stream],
    check:
      async ({ stream, to }) =>
      async () =>
        Boolean((positions[stream] = to)),
  };
  const ranges = ends.map((high, partition) => ({ partition, low: 0, high }));
  await skipBacklog('t', ranges, { streams, logger: { info() {} } });
  return ranges.map((range) => new PartitionCursor(positions[`kafka:t:${range.partition}`], range).next);
}

it('skips a backlog once: not what came while it was stopped, nor what a new partition holds', async () => {
  const positions = {};
  expect(await startsAfter(positions, [7, 0])).toEqual([7, 0]);
  expect(await startsAfter(positions, [9, 4, 2])).toEqual([7, 0, 0]);
});

it('finishes a start that was cut short', async () => {
  expect(await startsAfter({ 'kafka:t:1': startAt(3) }, [7, 5])).toEqual([7, 3]);
});

it('skips nothing of a topic that was read without the setting', async () => {
  expect(await startsAfter({ 'kafka:t:1': { offset: '2', mark: '1:hash' } }, [7, 5])).toEqual([0, 2]);
});
