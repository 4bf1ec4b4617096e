import { setImmediate } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import { compileModel, loadModel } from '#model/registry';
import { presenceKey } from '#core/search';
import { openSearchReader } from './reader.js';
import { sender } from './requests.js';

// What a query asks of OpenSearch. `test/full/search-suite.test.ts` has what it answers.

const model = compileModel(loadModel([]).definition);

/** It lists nothing, and counts as `countOf` says. */
function readerCounting(countOf: (body) => number) {
  const sent = [];
  const answer = (body) => ({
    hits: { total: { value: countOf(body) }, hits: [] },
    aggregations: Object.fromEntries(
      Object.entries(body.aggs ?? {}).map(([name, { filters }]) => [
        name,
        { buckets: filters?.filters.map(() => ({ doc_count: countOf(body) })) ?? [], doc_count_error_upper_bound: 0 },
      ]),
    ),
  });
  const msearch = async (bodies) => (sent.push(...bodies), bodies.map(answer));
  return { sent, reader: openSearchReader({ msearch }, async () => [], model) };
}

it('does not read every tagged column for the facets of a few hits', async () => {
  const { sent, reader } = readerCounting(({ aggs }) => (aggs ? 3 : 1000));
  await reader.search({ facets: ['tags'], limit: 10 }, null);
  const aboutColumns = sent.filter(({ query }) => JSON.stringify(query).includes(presenceKey('tags')));
  expect(aboutColumns.map(({ size, track_total_hits: upTo }) => ({ size, upTo }))).toEqual([
    { size: 0, upTo: 1 },
    { size: 0, upTo: 4 },
  ]);
});

it('gives no word a negative weight, though the catalog grows during the question', async () => {
  const { sent, reader } = readerCounting(({ aggs }) => (aggs ? 1000 : 10));
  await reader.ask({ text: 'orders', limit: 10 }, null);
  const boosts = [...JSON.stringify(sent).matchAll(/"boost":([^,}]+)/g)].map(([, boost]) => Number(boost));
  expect(Math.min(...boosts)).toBeGreaterThan(0);
  expect(boosts).not.toEqual([]);
});

it('refuses grants that cover too many entities, and sends nothing', async () => {
  const reader = openSearchReader({}, async () => [Array(250_000), Array(1)], model);
  const scope = ['a', 'b'].map((name) => ({ names: [], tag: `urn:li:tag:${name}` }));
  await expect(reader.search({ limit: 10 }, scope)).rejects.toMatchObject({
    code: 'tooLarge',
    message: expect.stringContaining('more than 250000 entities'),
  });
});

it('sends one batch of searches at a time', async () => {
  const running: number[] = [];
  let unanswered = 0;
  async function msearch(bodies) {
    running.push((unanswered += bodies.length));
    await setImmediate();
    unanswered -= bodies.length;
    return bodies;
  }
  const send = sender({ msearch }, 2);
  const answers = await Promise.all([0, 1, 2, 3, 4].map((size) => send({ size })));
  expect([answers.map(({ size }) => size), running]).toEqual([
    [0, 1, 2, 3, 4],
    [2, 2, 1],
  ]);
});
