import { expect, it } from '@jest/globals';
import { placeAfter } from '#storage/opensearch';
import { siblings } from '../assets.fixture.js';
import { bound, described, table, TestLog, TestReplica } from '../replica.fixture.js';
import { readOutbox } from './outbox-reader.js';

it('builds a cluster once, though it fills a page', () => {
  const [first, ...others] = [...'abcde'].map(table);
  const log = new TestLog().write(first, 'siblings', siblings(...others));
  for (const urn of [first, ...others]) log.write(urn, 'datasetProperties', described(urn + 'x'.repeat(90_000)));
  const { db, writer } = new TestReplica(bound(), ':memory:', true).follow(log.write(table('z'), 'status', {}));
  const read = (after) => readOutbox(db, (urn) => writer.documentOf(urn), after);
  const cluster = read(placeAfter(0));
  const rest = read(cluster.through);
  expect([cluster.documents.length, cluster.isLast]).toEqual([20, false]);
  expect([rest.documents.map(({ names }) => names), rest.isLast]).toEqual([[[table('z')]], true]);
});
