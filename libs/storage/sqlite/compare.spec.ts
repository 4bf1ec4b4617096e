import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import type { JsonObject } from '#base/json';
import { compareReplicas } from './compare.js';
import {
  bound,
  column,
  columnLineage,
  derivesFromDescription,
  described,
  plugin,
  restoring,
  table,
  TestLog,
  TestReplica,
  upstreams,
} from './replica.fixture.js';

const orders = table('orders');

describe('comparing with a rebuild', () => {
  const log = new TestLog()
    .write(orders, 'upstreamLineage', upstreams('raw'))
    .write(orders, 'datasetProfile', { timestampMillis: 1 })
    .write(orders, 'status', { removed: true });

  it.each([
    [`UPDATE aspects SET value = '{}' WHERE aspect = 'status'`, `aspect ${orders} status differs from a rebuild`],
    ['DELETE FROM points', `point ${orders} datasetProfile`],
    [
      `DELETE FROM edges WHERE flow = 1`,
      `edge ${orders} DownstreamOf ${table('raw')} stated by ${orders} upstreamLineage is missing from the replica`,
    ],
    [
      `UPDATE edges SET target = source WHERE flow = 1`,
      `edge ${orders} DownstreamOf ${orders} stated by ${orders} upstreamLineage is in the replica but not in a rebuild`,
    ],
    ['DELETE FROM search_postings', `full-text entry ${orders}`],
    ['DELETE FROM removals', `deletion ${orders} status is missing`],
    [`UPDATE search_fields SET fields = '{}'`, `search document ${orders} differs from a rebuild`],
  ])('names the row after %s', (damage, problem) => {
    const live = new TestReplica().follow(log);
    live.db.exec(damage);
    expect(compareReplicas(live.db, new TestReplica().follow(log).db)).toContainEqual(expect.stringContaining(problem));
  });

  const name = fc.constantFrom('a', 'b', 'c');
  const word = fc.constantFrom('red', 'green', 'blue');
  const aspect = fc.constantFrom(
    'status',
    'upstreamLineage',
    'datasetProperties',
    'datasetProfile',
    'globalTags',
    undefined,
  );
  const urn = name.map(table);
  const written = fc.oneof(
    word.map((text) => ['datasetProperties', described(text)] as const),
    word.map((tag) => ['globalTags', { tags: [{ tag: `urn:li:tag:${tag}` }] }] as [string, JsonObject]),
    fc.boolean().map((removed) => ['status', { removed }] as const),
    fc.nat(4).map((at) => ['datasetProfile', { timestampMillis: at * 1000 }] as const),
    fc.tuple(name, name).map(([up, down]) => {
      const fineGrainedLineages = columnLineage([column(up, 'x'), column(down, 'x')]);
      return ['upstreamLineage', { ...upstreams(up), fineGrainedLineages }] as const;
    }),
  );
  const step = fc.oneof(
    { weight: 10, arbitrary: fc.record({ write: urn, written }) },
    { weight: 2, arbitrary: fc.record({ delete: urn, aspect, metadata: fc.constantFrom('{}', restoring(0)) }) },
    fc.record({ purge: urn, aspect }),
    fc.record({ trimAllBut: fc.nat(6) }),
  );

  function take(it: typeof step extends fc.Arbitrary<infer Step> ? Step : never, on: TestLog): TestLog {
    if ('write' in it) return on.write(it.write, it.written[0], it.written[1]);
    if ('delete' in it) return on.delete(it.delete, it.aspect, it.metadata);
    if ('purge' in it) return on.purge(it.purge, it.aspect);
    return on.head - it.trimAllBut > on.trimmedThrough ? on.trim(on.head - it.trimAllBut) : on;
  }

  const onlyPoints = plugin('mclSideEffect', 'points', '*', {
    derive: ({ urn, sequence }) => [
      { urn, aspectName: 'datasetProfile', value: { timestampMillis: (sequence % 7) * 1000, rowCount: sequence } },
    ],
  });

  it.each([
    ['no plugin', bound()],
    ['derived points', bound(onlyPoints)],
    ['derived aspects', bound(derivesFromDescription)],
  ])(
    'finds a live replica equal to a rebuilt one after any writes, deletes, purges and trims, with %s',
    (_with, boundModel) => {
      fc.assert(
        fc.property(fc.array(step, { minLength: 8, maxLength: 25 }), (steps) => {
          const [growing, live, rebuilt] = [new TestLog(), new TestReplica(boundModel), new TestReplica(boundModel)];
          for (const each of steps) live.follow(take(each, growing));
          const problems = compareReplicas(live.db, rebuilt.follow(growing).db);
          // A replica that has asked for a rebuild promises only the present.
          expect(live.writer.state().stale ? problems.filter((it) => !it.startsWith('edge')) : problems).toEqual([]);
          expect(rebuilt.writer.state().stale).toBeUndefined();
          expect(live.index.scrollEdges({ limit: 999 }, null)).toEqual(rebuilt.index.scrollEdges({ limit: 999 }, null));
          for (const text of ['red', 'green', 'blue', '*'])
            expect(live.find(text).sort()).toEqual(rebuilt.find(text).sort());
          for (const { db } of [live, rebuilt]) db.close();
        }),
        { seed: 20260102, numRuns: 25 },
      );
    },
  );
});
