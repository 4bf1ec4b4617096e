import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import type { ReadScope } from '#core/access';
import { watchFlag } from '../interrupt.js';
import { bound, described, plugin, table, TestLog, TestReplica } from '../replica.fixture.js';
import { checkStore } from '../write/check-store.js';
import { PrivateIndex } from './private-index.js';

const folder = mkdtempSync(join(tmpdir(), 'cadastre-private-'));
afterAll(() => rmSync(folder, { recursive: true }));

const OPEN = 'urn:li:tag:open';
const NAMES = [{ entityType: '*', urnGlob: '*open*' }];
const TRAITS = { names: [{ entityType: 'dataset', urnGlob: '*' }], tag: OPEN };
const SCOPE: ReadScope = [...NAMES, TRAITS, { hideReferences: true }];

function opened(name: string, model = bound(), outbox = false) {
  const path = join(folder, name);
  const [log, replica] = [new TestLog(), new TestReplica(model, path, outbox)];
  const fresh = () => new PrivateIndex(path, model, SCOPE);
  const search = (index: PrivateIndex, query = {}) => {
    replica.follow(log);
    index.catchUp();
    return index.reader.search({ limit: 1000, ...query }, SCOPE);
  };
  return { log, replica, fresh, search };
}

it.each([false, true])('answers after any writes as an index that was built afresh does (outbox: %s)', (outbox) => {
  const { log, fresh, search } = opened(`random-${outbox}`, bound(), outbox);
  const tables = ['open1', 'open2', 'open3', 'maybe1', 'maybe2'].map(table);
  let seed = 7;
  const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
  const writes = [
    (urn) => log.write(urn, 'globalTags', { tags: [{ tag: pick([OPEN, OPEN, 'urn:li:tag:secret']) }] }),
    (urn) => log.write(urn, 'upstreamLineage', { upstreams: [{ dataset: pick(tables), type: 'COPY' }] }),
    (urn) => log.write(urn, 'siblings', { siblings: [pick(tables)], primary: pick([true, false]) }),
    (urn) => log.write(urn, 'status', { removed: pick([true, false, false]) }),
    (urn) => log.delete(urn, pick([undefined, 'siblings', 'globalTags'])),
  ];
  const kept = fresh();
  let merged = 0;
  for (let round = 0; round < 60; round++) {
    for (let count = pick([1, 3]); count > 0; count--) pick(writes)(pick(tables));
    const rebuilt = fresh();
    const [names, assets] = [false, true].map((merge) => {
      const query = { merge, facets: ['tags', 'upstreams', 'siblings'] };
      const page = search(kept, query);
      expect(page).toEqual(search(rebuilt, query));
      expect(JSON.stringify(page)).not.toContain('secret');
      return page.total;
    });
    merged += names - assets;
    rebuilt.close();
  }
  expect(merged).toBeGreaterThan(0);
});

it('indexes values after read mutators, and goes on from where an interrupted build stopped', () => {
  const flag = new Int32Array(1);
  const read: string[] = [];
  const masking = plugin('mutator', 'masking', 'datasetProperties', {
    onRead({ urn }) {
      if (read.push(urn) === stopAt) flag[0] = 1;
      return described('masked');
    },
  });
  let stopAt = 0;
  const { log, fresh, search } = opened('interrupted', bound(masking));
  for (let at = 0; at < 510; at++) log.write(table(`open${at}`), 'datasetProperties', described('private'));
  search(fresh());

  const index = fresh();
  watchFlag(flag);
  stopAt = read.length + 505;
  expect(() => search(index)).toThrow('interrupted');
  flag[0] = 0;
  expect(search(index, { text: 'masked' }).total).toBe(510);
  expect(read.length - stopAt).toBe(10);
  expect(search(index, { text: 'private' }).total).toBe(0);
});

it('finds words where the replica keeps no text index', () => {
  const { log, fresh, search } = opened('bare', bound(), true);
  log.write(table('open1'), 'datasetProperties', described('revenue'));
  log.write(table('open2'), 'siblings', { siblings: [table('open1')], primary: true });
  const { results } = search(fresh(), { text: 'revenue', merge: true });
  expect(results.map(({ urn }) => urn)).toEqual([table('open2')]);
});

it("gives a check's outcome without what it found", () => {
  const { log, replica, fresh } = opened('checks');
  const urn = table('open');
  replica.follow(log.write(urn, 'status', { removed: false }));
  const asset = { names: [urn], columnEntities: [], withColumns: true };
  checkStore(replica.db).put(asset, 'mine', { outcome: 'failed', problems: ['it reads secret'] });
  expect(fresh().reader.checkResults({ check: 'mine', assets: [[urn]] }, SCOPE)).toEqual([
    { outcome: 'failed', problems: [expect.stringContaining('is withheld')] },
  ]);
});

it('does not say what a readable assertion checks, if that is hidden', () => {
  const { log, fresh, search } = opened('assertions');
  for (const name of ['open', 'secret']) {
    const datasetAssertion = { dataset: table(name), scope: 'DATASET_ROWS', operator: 'NOT_NULL' };
    const [defined, run] = ['defined', 'run'].map((how) => `urn:li:assertion:open_${how}_${name.length}`);
    log.write(defined, 'assertionInfo', { type: 'DATASET', datasetAssertion });
    log.write(run, 'assertionRunEvent', { timestampMillis: 1, asserteeUrn: table(name) });
  }
  const { facets } = search(fresh(), { entityTypes: ['assertion'], facets: ['entity'] });
  expect(facets.flatMap(({ values }) => values)).toMatchObject([{ value: table('open'), count: 2 }]);
});
