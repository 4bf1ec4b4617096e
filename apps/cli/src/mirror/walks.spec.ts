import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { walkPoints } from './point-walk.js';
import { walkUrns } from './urn-walk.js';

const SIZES = { page: 6, batch: 2 };

async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

it('gives every URN that stays, however the list shifts between pages, and wherever the walk is resumed', async () => {
  const ids = fc.uniqueArray(fc.nat(59), { maxLength: 40, size: 'max' });
  await fc.assert(
    fc.asyncProperty(ids, fc.array(ids, { maxLength: 8 }), fc.nat(10), async (initial, toggles, stopAfter) => {
      const [present, stays] = [new Set(initial), new Set(initial)];
      const catalog = {
        async urns(_type, start, count) {
          const list = [...present].sort((a, b) => b - a).map(String);
          for (const id of toggles.pop() ?? []) {
            stays.delete(id);
            if (!present.delete(id)) present.add(id);
          }
          return { entities: list.slice(start, start + count), total: list.length };
        },
      };
      const batches = [];
      for await (const batch of walkUrns(catalog, 't', undefined, SIZES)) if (batches.push(batch) > stopAfter) break;
      batches.push(...(await all(walkUrns(catalog, 't', batches.at(-1)?.after, SIZES))));
      expect(batches.flatMap(({ urns }) => urns)).toEqual(expect.arrayContaining([...stays].map(String)));
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('gives each URN of a list that stands still once', async () => {
  const list = Array.from({ length: 23 }, (_, n) => String(n));
  const catalog = { urns: async (_type, start, count) => ({ entities: list.slice(start, start + count), total: 23 }) };
  expect((await all(walkUrns(catalog, 't', undefined, SIZES))).flatMap(({ urns }) => urns)).toEqual(list);
});

function seriesOf(counts: number[]) {
  const points = counts.flatMap((count, time) =>
    Array.from({ length: count }, () => ({ value: { timestampMillis: time } })),
  );
  return {
    points: async (_series, { start = -1, end = Infinity }, limit) =>
      points
        .filter(({ value }) => value.timestampMillis >= start && value.timestampMillis <= end)
        .reverse()
        .slice(0, limit),
  };
}

it('gives each point once, however many share a time', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(1, 2, 50, 99, 100, 101, 250)), async (counts) => {
      const instants = await all(walkPoints(seriesOf(counts), {}));
      expect(instants.map(({ points }) => points.length).reverse()).toEqual(counts);
    }),
    { seed: 1 },
  );
});

it('says so if one millisecond holds more points than can be read', async () => {
  await expect(all(walkPoints(seriesOf([10_001]), {}))).rejects.toThrow('10000 or more points have the time 0');
});
