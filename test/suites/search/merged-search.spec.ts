import { copyOf, dbt, decided, siblings, tagged } from '../../../libs/storage/sqlite/assets.fixture.js';
import { described } from '../../../libs/storage/sqlite/replica.fixture.js';
import { compareReplicas } from '../../../libs/storage/sqlite/compare.js';
import { not, readingTables, table, TestLog, TestReplica, where } from './catalogs.js';

const [ORDERS, MODEL, USERS] = [table('shop.orders'), dbt('shop.orders'), table('shop.users')];
const [POSTGRES, DBT] = ['postgres', 'dbt'].map((name) => `urn:li:dataPlatform:${name}`);
const GOLD = where('tags', 'EQUAL', 'urn:li:tag:gold');
const [A, B, C] = ['a', 'b', 'c'].map(table);

const shop = () =>
  new TestLog()
    .write(ORDERS, 'datasetProperties', described('partitioned nightly'))
    .write(USERS, 'datasetProperties', described('people'))
    .write(MODEL, 'datasetProperties', { name: 'Orders', description: 'every purchase' })
    .write(MODEL, 'globalTags', tagged('gold'))
    .write(ORDERS, 'upstreamLineage', copyOf(MODEL));
const search = (replica, query = {}, scope = null) => replica.index.search({ limit: 9, merge: true, ...query }, scope);
const assets = (...args) => search(...args).results.map(({ names }) => names);

describe('an asset of two names', () => {
  const replica = new TestReplica().follow(shop());

  it('is one result, with both names and platforms, and is counted once', () => {
    const { total, results, facets } = search(replica, { facets: ['_entityType', 'platform'] });
    expect(total).toBe(2);
    expect(results.find(({ urn }) => urn === ORDERS)).toMatchObject({
      name: 'Orders',
      names: [ORDERS, MODEL],
      platforms: [POSTGRES, DBT],
      environment: 'PROD',
    });
    expect(facets.map(({ values }) => values.map(({ count }) => count))).toEqual([[2], [2, 1]]);
  });

  it('is two results without merge', () => {
    const { results } = search(replica, { text: 'orders', merge: false });
    expect(results.map(({ urn, names }) => [urn, names]).sort()).toEqual([
      [MODEL, undefined],
      [ORDERS, undefined],
    ]);
  });

  it('meets each criterion by any name, and a negated one by none', () => {
    expect(assets(replica, { filter: [[GOLD, where('platform', 'EQUAL', POSTGRES)]] })).toEqual([[ORDERS, MODEL]]);
    expect(assets(replica, { filter: [[not(GOLD)]] })).toEqual([[USERS]]);
    expect(assets(replica, { urns: [MODEL] })).toEqual([[ORDERS, MODEL]]);
  });

  it('is found by words that are spread over its names', () => {
    expect(assets(replica, { text: 'nightly purchase' })).toEqual([[ORDERS, MODEL]]);
    expect(assets(replica, { text: 'shop -purchase' })).toEqual([[USERS]]);
  });

  it('is completed once', () => {
    expect(replica.index.autocomplete({ text: 'ord', limit: 9, merge: true }, null)).toMatchObject([{ urn: ORDERS }]);
  });

  it('has nothing of a name that the caller may not read', () => {
    const scope = readingTables('shop.orders');
    expect(assets(replica, { filter: [[not(GOLD)]] }, scope)).toEqual([[ORDERS]]);
    expect(assets(replica, { text: 'purchase' }, scope)).toEqual([]);
  });
});

it('follows later changes of either name, and of the link', () => {
  const log = shop();
  const replica = new TestReplica().follow(log);
  const gold = () => assets(replica.follow(log), { filter: [[GOLD]] });
  log.write(ORDERS, 'twinDecisions', decided(MODEL, 'SPLIT'));
  expect(gold()).toEqual([[MODEL]]);
  log.delete(ORDERS, 'twinDecisions');
  expect(gold()).toEqual([[ORDERS, MODEL]]);
  log.write(MODEL, 'globalTags', tagged());
  expect(gold()).toEqual([]);
});

it('merges the part of an asset that the caller sees', () => {
  const log = new TestLog()
    .write(A, 'siblings', siblings(B))
    .write(B, 'globalTags', tagged('gold'))
    .write(C, 'siblings', siblings(B));
  const replica = new TestReplica().follow(log);
  expect(assets(replica, { text: 'a gold' }, readingTables('a', 'b'))).toEqual([[A, B]]);
  expect(assets(replica, {}, readingTables('a', 'c'))).toEqual([[A], [C]]);
  replica.follow(log.write(B, 'status', { removed: true }));
  expect(assets(replica)).toEqual([[A], [C]]);
  expect(assets(replica, { includeSoftDeleted: true })).toEqual([[A, C, B]]);
});

it('keeps a live table in removed:false, and its soft-deleted name apart in removed:true', () => {
  const replica = new TestReplica().follow(shop().write(MODEL, 'status', { removed: true }));
  for (const scope of [null, [{ entityType: 'dataset', urnGlob: '*' }]]) {
    expect(assets(replica, { text: 'orders removed:false' }, scope)).toEqual([[ORDERS]]);
    expect(assets(replica, { text: 'orders removed:true' }, scope)).toEqual([[MODEL]]);
  }
});

it('browses to an asset once on each of its platforms', () => {
  const [upper, path] = [table('SHOP.ORDERS'), (id) => ({ path: [{ id }] })];
  const log = shop()
    .write(ORDERS, 'browsePathsV2', path('shop'))
    .write(ORDERS, 'schemaMetadata', { fields: [] })
    .write(MODEL, 'browsePathsV2', path('marts'))
    .write(upper, 'browsePathsV2', path('SHOP'))
    .write(upper, 'twinDecisions', decided(ORDERS, 'JOIN'));
  const { index } = new TestReplica().follow(log);
  const at = (...path) => {
    const { groups, entities } = index.browse({ path, limit: 9, merge: true }, null);
    return [...groups.map(({ name, count }) => `${name}/ ${count}`), ...entities.map(({ urn }) => urn)];
  };
  expect([at(), at(POSTGRES), at(DBT)]).toEqual([['dbt/ 1', 'postgres/ 2'], ['shop/ 1', USERS], ['marts/ 1']]);
  expect([at(POSTGRES, 'shop'), at(DBT, 'marts'), at(POSTGRES, 'SHOP')]).toEqual([[ORDERS], [ORDERS], []]);
});

it.each([
  [
    "UPDATE search_documents SET facet_ids = '' WHERE role = 2",
    `search document ${ORDERS} as an asset differs from a rebuild`,
  ],
  ['UPDATE search_documents SET role = 0 WHERE role = 1', `search document ${MODEL} differs from a rebuild`],
  ["UPDATE search_terms SET terms = ''", `search document ${MODEL} differs from a rebuild`],
  ["UPDATE current_names SET names = '[]'", `list of names of ${MODEL} differs from a rebuild`],
  ['DELETE FROM search_clusters', `linked names of ${MODEL} is missing from the replica`],
  ['DELETE FROM search_cluster_names', `linked names of ${MODEL} differs from a rebuild`],
])('lets verify notice: %s', (damage, problem) => {
  const [live, rebuilt] = [new TestReplica().follow(shop()), new TestReplica().follow(shop())];
  live.db.exec(damage);
  expect(compareReplicas(live.db, rebuilt.db)).toContain(problem);
});
