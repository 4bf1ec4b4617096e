import { afterEach, expect, it } from '@jest/globals';
import { watchFlag } from './interrupt.js';
import { column, columnLineage, table, TestLog, TestReplica, upstreams } from './replica.fixture.js';

const log = new TestLog();
for (let at = 0; at < 130; at++) {
  const fineGrainedLineages = columnLineage([column('hub', 'id'), column(`t${at}`, 'id')]);
  log.write(table(`t${at}`), 'upstreamLineage', { ...upstreams('hub'), fineGrainedLineages });
  log.write(table(`t${at}`), 'datasetProfile', { timestampMillis: at });
}
for (let at = 0; at < 130; at++) log.write(table(`u${at}`), 'upstreamLineage', upstreams('hub'));
const { index } = new TestReplica().follow(log);
const urn = table('hub');

afterEach(() => watchFlag(new Int32Array(1)));

it.each<[string, () => unknown]>([
  ['search', () => index.search({ limit: 10 }, null)],
  ['browse', () => index.browse({ path: [], limit: 10 }, null)],
  ['lineage', () => index.lineage({ urn, direction: 'downstream' }, null)],
  ['columnEdges', () => index.columnEdges({ urn }, null)],
  ['relationships', () => index.relationships({ urn, direction: 'incoming', start: 0, count: 1 }, null)],
  ['scrollEdges', () => index.scrollEdges({ limit: 1000 }, null)],
  ['scrollPoints', () => index.scrollPoints({ entityType: 'dataset', aspectName: 'datasetProfile', limit: 1 }, null)],
])('interrupts %s, and leaves the connection usable', (_name, query) => {
  const answer = query();
  watchFlag(Int32Array.of(1));
  expect(query).toThrow('interrupted');
  watchFlag(Int32Array.of(0));
  expect(query()).toEqual(answer);
});
