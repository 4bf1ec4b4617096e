import { describe, expect, it } from '@jest/globals';
import { compareReplicas } from '../compare.js';
import { column, columnLineage, described, table, TestLog, TestReplica, upstreams } from '../replica.fixture.js';

const columns = (name: string, count: number) => Array.from({ length: count }, (_, at) => column(name, `c${at}`));
const allToAll = (count: number) => ({ upstreams: columns('a', count), downstreams: columns('b', count) });
const unindexed = (replica: TestReplica) => replica.writer.state().unindexed;

describe('a logged change that cannot be indexed', () => {
  it('loses only its many-to-many column edges, until the aspect is written again', () => {
    const fineGrainedLineages = [allToAll(4000), ...columnLineage([column('a', 'x'), column('b', 'y')])];
    const log = new TestLog().write(table('b'), 'upstreamLineage', { ...upstreams('a'), fineGrainedLineages });
    const replica = new TestReplica().follow(log.write(table('c'), 'datasetProperties', described('later')));

    const why = expect.stringContaining('16000000 column edges, over the limit of 100000');
    expect(unindexed(replica)).toEqual({
      count: 1,
      latest: [{ sequence: 2, urn: table('b'), aspectName: 'upstreamLineage', why }],
    });
    expect(replica.find('later')).toEqual(['c']);
    expect(replica.index.lineage({ urn: table('a'), direction: 'downstream' }, null).nodes).toHaveLength(2);
    expect(replica.index.columnEdges({ urn: table('b') }, null)).toMatchObject({
      edges: [{ upstream: column('a', 'x') }],
      truncated: true,
    });

    replica.follow(log.write(table('b'), 'upstreamLineage', upstreams('a')));
    expect(unindexed(replica).count).toBe(0);
  });

  it('keeps a value that the indexer throws on out of the index, and applies the rest of its page', () => {
    const log = new TestLog()
      .write(table('a'), 'datasetProperties', described('before'))
      .write(table('b'), 'datasetProperties', described('broken'));
    log.changes = log.changes.map((it) => (it.value?.includes('broken') ? { ...it, value: '{"description":' } : it));
    log.write(table('c'), 'datasetProperties', described('after'));
    const replica = new TestReplica().follow(log);
    replica.follow(log.write(table('b'), 'editableDatasetProperties', described('neighbour')));

    expect(unindexed(replica).latest).toMatchObject([
      { sequence: 4, urn: table('b'), aspectName: 'datasetProperties' },
    ]);
    expect(['before', 'after', 'neighbour'].flatMap((text) => replica.find(text))).toEqual(['a', 'c', 'b']);
    expect(compareReplicas(replica.db, new TestReplica().follow(log).db)).toEqual([]);
    expect(unindexed(replica.follow(log.purge(table('b')))).count).toBe(0);
  });
});

it('cuts the edges of columns at the limit, and says so only then', () => {
  const log = new TestLog().write(table('b'), 'upstreamLineage', { upstreams: [], fineGrainedLineages: [allToAll(3)] });
  const { index } = new TestReplica().follow(log);
  const replies = [8, 9].map((limit) => index.columnEdges({ urn: table('b'), limit }, null));
  expect(replies.map(({ edges, truncated }) => [edges.length, truncated])).toEqual([
    [8, true],
    [9, false],
  ]);
});
