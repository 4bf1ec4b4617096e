import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import type { ReadScope } from '#core/access';
import type { Lineage, LineageDirection, LineageQuery } from '#core/catalog';
import {
  column,
  columnLineage,
  job,
  readingTables,
  restoring,
  table,
  TestLog,
  TestReplica,
  upstreams,
} from '../replica.fixture.js';

const short = (urn: string): string =>
  urn
    .replace(/urn:li:dataset:\(urn:li:dataPlatform:postgres,(\w+),PROD\)/, '$1')
    .replace(/^urn:li:schemaField:\((\w+),(\w+)\)$/, '$1.$2')
    .replace(/^urn:li:dataJob:.*,(\w+)\)$/, '$1');

function walk(
  replica: TestReplica,
  urn: string,
  direction: LineageDirection,
  rest: Partial<LineageQuery> = {},
  scope: ReadScope = null,
) {
  const { nodes, edges, truncated } = replica.index.lineage({ urn, direction, ...rest }, scope);
  return {
    nodes: nodes.map((node) => `${short(node.urn)}@${node.distance}`).sort(),
    edges: edges.map(({ upstream, downstream }) => `${short(upstream)}>${short(downstream)}`).sort(),
    truncated,
  };
}

const replicaOf = (log: TestLog): TestReplica => new TestReplica().follow(log);
const chain = (): TestLog =>
  new TestLog()
    .write(table('b'), 'upstreamLineage', upstreams('a'))
    .write(table('c'), 'upstreamLineage', upstreams('b'));

describe('lineage', () => {
  it('ends on a self-loop, with its edge', () => {
    const replica = replicaOf(new TestLog().write(table('a'), 'upstreamLineage', upstreams('a')));
    expect(walk(replica, table('a'), 'upstream')).toEqual({ nodes: ['a@0'], edges: ['a>a'], truncated: false });
  });

  it('ends on a loop through a job, with both edges', () => {
    const log = new TestLog().write(job('j'), 'dataJobInputOutput', {
      inputDatasets: [table('a')],
      outputDatasets: [table('a')],
    });
    expect(walk(replicaOf(log), table('a'), 'downstream')).toMatchObject({
      nodes: ['a@0', 'j@1'],
      edges: ['a>j', 'j>a'],
    });
  });

  it('gives each node of a diamond once, with every edge and a shortest path', () => {
    const replica = replicaOf(
      chain()
        .write(table('x'), 'upstreamLineage', upstreams('a'))
        .write(table('c'), 'upstreamLineage', upstreams('b', 'x')),
    );
    expect(walk(replica, table('a'), 'downstream')).toMatchObject({
      nodes: ['a@0', 'b@1', 'c@2', 'x@1'],
      edges: ['a>b', 'a>x', 'b>c', 'x>c'],
    });
    const paths = shortestPaths(replica.index.lineage({ urn: table('a'), direction: 'downstream' }, null));
    expect(paths.get(table('c'))?.map(short)).toEqual(['a', 'b', 'c']);
  });

  it('reaches charts, dashboards and models, and follows no edge that is not lineage', () => {
    const [chart, dashboard] = ['urn:li:chart:(looker,c)', 'urn:li:dashboard:(looker,d)'];
    const mlModel = 'urn:li:mlModel:(urn:li:dataPlatform:mlflow,m,PROD)';
    const log = new TestLog()
      .write(chart, 'chartInfo', { inputs: [{ string: table('a') }] })
      .write(dashboard, 'dashboardInfo', { charts: [chart] })
      .write(job('j'), 'dataJobInputOutput', { inputDatasets: [table('a')], outputDatasets: [] })
      .write(mlModel, 'mlModelProperties', { trainingJobs: [job('j')] })
      .write(table('a'), 'globalTags', { tags: [{ tag: 'urn:li:tag:t' }] });
    expect(walk(replicaOf(log), table('a'), 'downstream').nodes).toEqual([
      'a@0',
      'j@1',
      `${chart}@1`,
      `${dashboard}@2`,
      `${mlModel}@2`,
    ]);
    expect(walk(replicaOf(log), table('a'), 'upstream').nodes).toEqual(['a@0']);
  });

  it('says truncated exactly when the limit leaves a node out', () => {
    const replica = replicaOf(chain());
    expect(walk(replica, table('a'), 'downstream', { limit: 2 })).toEqual({
      nodes: ['a@0', 'b@1'],
      edges: ['a>b'],
      truncated: true,
    });
    expect(walk(replica, table('a'), 'downstream', { limit: 3 }).truncated).toBe(false);
    expect(walk(replica, table('a'), 'downstream', { limit: 2, depth: 1 }).truncated).toBe(false);
  });

  it('does not walk through a soft-deleted entity unless asked to', () => {
    const replica = replicaOf(chain().write(table('b'), 'status', { removed: true }));
    expect(walk(replica, table('a'), 'downstream').nodes).toEqual(['a@0']);
    expect(walk(replica, table('a'), 'downstream', { includeRemoved: true }).nodes).toEqual(['a@0', 'b@1', 'c@2']);
    expect(walk(replica, table('b'), 'downstream').nodes).toEqual(['b@0', 'c@1']);
  });

  it('loses a hard-deleted entity, and gives a new one of that name none of its edges', () => {
    const log = chain().delete(table('b'));
    expect(walk(replicaOf(log), table('c'), 'upstream', { includeRemoved: true }).nodes).toEqual(['c@0']);
    expect(walk(replicaOf(log), table('b'), 'downstream').nodes).toEqual(['b@0']);
    log.write(table('b'), 'status', { removed: false });
    expect(walk(replicaOf(log), table('b'), 'upstream').nodes).toEqual(['b@0']);
  });

  it('shows a mere reference again once the run that created its entity is rolled back', () => {
    const log = chain().write(table('a'), 'status', { removed: false }).delete(table('a'), undefined, restoring(0));
    expect(walk(replicaOf(log), table('b'), 'upstream').nodes).toEqual(['a@1', 'b@0']);
  });

  it('stays without a hard-deleted entity that a run created again, once that run is rolled back', () => {
    const log = chain().delete(table('b'));
    const deletedAt = log.head;
    log.write(table('b'), 'status', { removed: false }).delete(table('b'), undefined, restoring(deletedAt));
    expect(walk(replicaOf(log), table('c'), 'upstream').nodes).toEqual(['c@0']);
  });

  it('never shows or walks through what the caller may not read', () => {
    const allButB = readingTables('a', 'c', 'd');
    expect(walk(replicaOf(chain()), table('a'), 'downstream', { limit: 1 }, allButB)).toEqual({
      nodes: ['a@0'],
      edges: [],
      truncated: false,
    });
  });
});

describe('column lineage', () => {
  const withColumns = (): TestLog =>
    new TestLog()
      .write(table('b'), 'upstreamLineage', {
        ...upstreams('a'),
        fineGrainedLineages: columnLineage([column('a', 'x'), column('b', 'y')]),
      })
      .write(job('j'), 'dataJobInputOutput', {
        inputDatasets: [],
        outputDatasets: [],
        fineGrainedLineages: columnLineage([column('b', 'y'), column('c', 'z')]),
      });

  it('goes from column to column, names the job between them, and stays out of table lineage', () => {
    const replica = replicaOf(withColumns());
    const { edges } = replica.index.lineage({ urn: column('a', 'x'), direction: 'downstream' }, null);
    expect(edges.map(({ downstream, via }) => [short(downstream), via])).toEqual([
      ['b.y', undefined],
      ['c.z', job('j')],
    ]);
    expect(walk(replica, table('b'), 'upstream').nodes).toEqual(['a@1', 'b@0']);
    expect(replica.index.columnEdges({ urn: table('b') }, null)).toEqual({ edges, truncated: false });
  });

  it("links a chart's fields to the columns that they show", () => {
    const chart = 'urn:li:chart:(looker,c)';
    const log = new TestLog().write(chart, 'inputFields', {
      fields: [{ schemaFieldUrn: column('a', 'x'), schemaField: { fieldPath: 'sum(x)' } }],
    });
    const { nodes } = replicaOf(log).index.lineage({ urn: column('a', 'x'), direction: 'downstream' }, null);
    expect(nodes[1]?.urn).toBe(`urn:li:schemaField:(${chart},sum%28x%29)`);
  });

  it('is empty after it is rewritten empty', () => {
    const log = withColumns();
    const replica = replicaOf(log);
    expect(walk(replica, column('b', 'y'), 'upstream').edges).toEqual(['a.x>b.y']);
    replica.follow(log.write(table('b'), 'upstreamLineage', { ...upstreams('a'), fineGrainedLineages: [] }));
    expect(walk(replica, column('b', 'y'), 'upstream').edges).toEqual([]);
  });

  it('loses the columns of a deleted table, and the edges of a deleted or unreadable job', () => {
    expect(
      walk(replicaOf(withColumns().write(table('b'), 'status', { removed: true })), column('a', 'x'), 'downstream')
        .edges,
    ).toEqual([]);
    expect(
      walk(replicaOf(withColumns().write(job('j'), 'status', { removed: true })), column('b', 'y'), 'downstream').edges,
    ).toEqual([]);
    expect(
      walk(
        replicaOf(withColumns()),
        column('b', 'y'),
        'downstream',
        {},
        ['dataset', 'schemaField'].map((entityType) => ({ entityType, urnGlob: '*' })),
      ).edges,
    ).toEqual([]);
  });
});

describe('lineage as of a moment', () => {
  it('takes a sequence or a time, and refuses one that is to come or before a trim', () => {
    const log = chain();
    const before = log.head;
    const replica = replicaOf(log.write(table('c'), 'upstreamLineage', upstreams()));
    expect(walk(replica, table('a'), 'downstream', { asOf: { time: before * 1000 + 999 } }).nodes).toEqual([
      'a@0',
      'b@1',
      'c@2',
    ]);
    expect(walk(replica, table('a'), 'downstream', { asOf: { time: before * 1000 + 1000 } }).nodes).toEqual([
      'a@0',
      'b@1',
    ]);
    expect(walk(replica, table('a'), 'downstream', { asOf: { time: 0 } }).nodes).toEqual(['a@0']);
    expect(() => walk(replica, table('a'), 'downstream', { asOf: { sequence: log.head + 1 } })).toThrow('is beyond');

    replica.follow(log.trim(before));
    expect(walk(replica, table('a'), 'downstream', { asOf: { sequence: before } }).nodes).toEqual([
      'a@0',
      'b@1',
      'c@2',
    ]);
    for (const asOf of [{ sequence: before - 1 }, { time: before * 1000 - 1 }]) {
      expect(() => walk(replica, table('a'), 'downstream', { asOf })).toThrow(`keeps the past from sequence ${before}`);
    }
  });
});

describe('against a plain graph walk', () => {
  const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'];
  const name = fc.constantFrom(...NAMES);
  const names = fc.subarray(NAMES, { maxLength: 3 });
  const step = fc.oneof(
    { weight: 4, arbitrary: fc.record({ does: fc.constant('link'), name, names }) },
    {
      weight: 2,
      arbitrary: fc.record({ does: fc.constant('job'), name: fc.constantFrom('j', 'k'), names, outputs: names }),
    },
    fc.record({ does: fc.constant('status'), name, removed: fc.boolean() }),
    fc.record({ does: fc.constant('delete'), name }),
  );

  interface Plain {
    stated: Map<string, [upstream: string, downstream: string][]>;
    soft: Set<string>;
    hard: Set<string>;
  }

  function plainWalk({ stated, soft, hard }: Plain, start: string, direction: LineageDirection, depth: number) {
    const shown = (node: string): boolean => !hard.has(node) && !soft.has(node);
    const all = hard.has(start) ? [] : [...stated.values()].flat();
    const hops = all
      .map(([up, down]) => (direction === 'downstream' ? [up, down] : [down, up]) as [string, string])
      .filter(([, to]) => shown(to));
    const distances = new Map([[start, 0]]);
    for (let distance = 0; distance < depth; distance++) {
      for (const [from, to] of hops)
        if (distances.get(from) === distance && !distances.has(to)) distances.set(to, distance + 1);
    }
    const edges = hops.filter(([from, to]) => distances.has(from) && distances.has(to));
    return {
      nodes: [...distances].map(([node, distance]) => `${node}@${distance}`).sort(),
      edges: [
        ...new Set(edges.map((ends) => (direction === 'downstream' ? ends : ends.toReversed()).join('>'))),
      ].sort(),
      truncated: false,
    };
  }

  it('agrees now and at every earlier sequence', () => {
    const question = fc.record({
      start: name,
      direction: fc.constantFrom('upstream', 'downstream'),
      depth: fc.constantFrom(1, 2, 9),
    });
    fc.assert(
      fc.property(fc.array(step, { minLength: 6, maxLength: 20 }), question, (steps, { start, direction, depth }) => {
        const log = new TestLog();
        const plain: Plain = { stated: new Map(), soft: new Set(), hard: new Set() };
        const expected = steps.map((it) => {
          const before = log.head;
          if (it.does === 'link') {
            log.write(table(it.name), 'upstreamLineage', upstreams(...it.names));
            plain.stated.set(
              it.name,
              it.names.map((up) => [up, it.name]),
            );
          } else if (it.does === 'job') {
            log.write(job(it.name), 'dataJobInputOutput', {
              inputDatasets: it.names.map(table),
              outputDatasets: it.outputs.map(table),
            });
            plain.stated.set(it.name, [
              ...it.names.map((up) => [up, it.name]),
              ...it.outputs.map((down) => [it.name, down]),
            ] as [string, string][]);
          } else if (it.does === 'status') {
            log.write(table(it.name), 'status', { removed: it.removed });
            plain.soft[it.removed ? 'add' : 'delete'](it.name);
          } else {
            log.delete(table(it.name));
            [plain.stated, plain.soft].forEach((held) => held.delete(it.name));
          }
          if (log.head > before) plain.hard[it.does === 'delete' ? 'add' : 'delete'](it.name);
          return [log.head, plainWalk(plain, start, direction, depth)] as const;
        });
        const replica = replicaOf(log);
        expect(walk(replica, table(start), direction, { depth })).toEqual(expected.at(-1)?.[1]);
        for (const [sequence, then] of expected)
          expect(walk(replica, table(start), direction, { depth, asOf: { sequence } })).toEqual(then);
        replica.db.close();
      }),
      { seed: 20260101, numRuns: 80 },
    );
  });
});

/** For each node, the URNs of a shortest path from the start to it, both included. */
function shortestPaths({ nodes }: Lineage): Map<string, readonly string[]> {
  const paths = new Map<string, readonly string[]>();
  for (const { urn, reachedFrom } of nodes) paths.set(urn, [...(paths.get(reachedFrom ?? '') ?? []), urn]);
  return paths;
}
