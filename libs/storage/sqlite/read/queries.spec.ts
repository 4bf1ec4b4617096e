import { describe, expect, it } from '@jest/globals';
import { pointIdBounds } from '#core/events';
import { readingTables, table, TestLog, TestReplica, upstreams } from '../replica.fixture.js';

const TAG = 'urn:li:tag:pii';
const NOT_B = readingTables('a', 'c', 'd');

const log = new TestLog();
for (const name of ['d', 'c', 'b', 'a']) {
  log.write(table(name), 'globalTags', { tags: [{ tag: TAG }] });
  for (const timestampMillis of [1, 2]) log.write(table(name), 'datasetProfile', { timestampMillis });
}
log.write(table('d'), 'status', { removed: true }).write(table('a'), 'upstreamLineage', upstreams('c', 'c'));
const { index, keys } = new TestReplica().follow(log);

describe('relationships', () => {
  const incoming = { urn: TAG, direction: 'incoming', start: 0, count: 10 } as const;

  it('come in pages, with a total and the aspect that states them', () => {
    expect(index.relationships({ ...incoming, start: 1, count: 1 }, null)).toEqual({
      total: 3,
      edges: [{ source: table('b'), target: TAG, name: 'TaggedWith', owner: table('b'), aspectName: 'globalTags' }],
    });
  });

  it('narrow by name, type, scope and soft delete', () => {
    expect(index.relationships({ ...incoming, includeRemoved: true }, null).total).toBe(4);
    expect(index.relationships(incoming, NOT_B).total).toBe(2);
    expect(index.relationships({ ...incoming, entityTypes: ['chart'] }, null).total).toBe(0);
    const { edges } = index.relationships(
      { ...incoming, urn: table('a'), direction: 'outgoing', names: ['DownstreamOf'] },
      null,
    );
    expect(edges.map(({ target }) => target)).toEqual([table('c')]);
  });
});

describe('scrolls', () => {
  it('give each edge once', () => {
    const first = index.scrollEdges({ targetTypes: ['tag', 'dataset'], limit: 3 }, null);
    const last = index.scrollEdges({ targetTypes: ['tag', 'dataset'], limit: 3, cursor: first.cursor }, null);
    expect([...first.edges, ...last.edges].map(({ source, target }) => [source, target])).toEqual([
      [table('a'), table('c')],
      ...['a', 'b', 'c'].map((name) => [table(name), TAG]),
    ]);
    expect(last.cursor).toBeUndefined();
    expect(
      index.scrollEdges({ targets: [TAG], sources: [table('b'), table('c')], limit: 9 }, NOT_B).edges,
    ).toHaveLength(1);
  });

  it('give each readable point once, newest first', () => {
    const query = { entityType: 'dataset', aspectName: 'datasetProfile', limit: 4 };
    const first = index.scrollPoints(query, NOT_B);
    const last = index.scrollPoints({ ...query, cursor: first.cursor }, NOT_B);
    const seen = [...first.points, ...last.points].map(({ urn, value }) => `${urn.split(',')[1]}${value.at(-2)}`);
    expect([first.total, seen, last.cursor]).toEqual([6, ['d2', 'c2', 'a2', 'd1', 'c1', 'a1'], undefined]);
    expect(index.scrollPoints({ ...query, range: { end: 1 } }, null).total).toBe(4);
  });

  it('refuse a cursor that they did not give', () => {
    expect(() => index.scrollEdges({ limit: 1, cursor: 'nonsense' }, null)).toThrow('not one that this query gave');
  });
});

describe('key reads', () => {
  it('find aspects by name, by prefix within a scope, and points by range', () => {
    expect(
      keys
        .aspects([table('d'), table('missing')])
        .map(({ aspectName }) => aspectName)
        .sort(),
    ).toEqual(['datasetKey', 'globalTags', 'status']);
    expect(keys.aspects([table('d')], [])).toEqual([]);
    expect(keys.aspectsUnder('urn:li:dataset:', 'globalTags', NOT_B)).toHaveLength(3);
    expect(keys.aspectsUnder('urn:li:chart:', 'globalTags', null)).toEqual([]);
    const points = keys.points({
      urn: table('a'),
      aspectName: 'datasetProfile',
      ...pointIdBounds({ start: 1 }),
      limit: 1,
    });
    expect(points.map(({ value }) => value)).toEqual(['{"timestampMillis":2}']);
  });
});
