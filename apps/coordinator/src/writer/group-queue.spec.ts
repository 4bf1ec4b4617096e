import { describe, expect, it } from '@jest/globals';
import { GroupQueue } from './group-queue.js';

describe('the group queue', () => {
  it('groups what waits, in order and within its size, and lets an oversize item go alone', async () => {
    const groups = [];
    const queue = new GroupQueue(10, async (group) => {
      groups.push(group.map(({ item }) => item.bytes));
      for (const { item, resolve } of group) resolve(item.bytes);
    });
    expect(await Promise.all([4, 6, 1, 50, 2].map((bytes) => queue.add({ bytes })))).toEqual([4, 6, 1, 50, 2]);
    expect(groups).toEqual([[4, 6], [1], [50], [2]]);
    await queue.idle();
    expect(queue.bytes).toBe(0);
  });

  it('asks for the size of each group when it forms', async () => {
    const [sizes, groups] = [[2, 1, 9], []];
    const queue = new GroupQueue(
      () => sizes[groups.length],
      async (group) => {
        groups.push(group.length);
        for (const { resolve } of group) resolve();
      },
    );
    await Promise.all(Array.from({ length: 6 }, () => queue.add({ bytes: 1 })));
    expect(groups).toEqual([2, 1, 3]);
  });

  it('rejects a failed group and goes on with the next', async () => {
    const queue = new GroupQueue(1, async ([{ item, resolve }]) =>
      item.bad ? Promise.reject(new Error('no')) : resolve('yes'),
    );
    const results = await Promise.allSettled([queue.add({ bytes: 1, bad: true }), queue.add({ bytes: 1 })]);
    expect(results).toMatchObject([{ reason: { message: 'no' } }, { value: 'yes' }]);
  });
});
