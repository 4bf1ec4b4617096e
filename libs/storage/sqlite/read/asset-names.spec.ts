import { copyOf, dataset, dbt, decided, siblings } from '../assets.fixture.js';
import { compareReplicas } from '../compare.js';
import { described, readingTables, table, TestLog, TestReplica } from '../replica.fixture.js';
import { assetFinder, nodeOf } from './asset-names.js';
import { viewOf } from './visibility.js';

const [ORDERS, MODEL] = [table('shop.public.orders'), dbt('shop.public.orders')];
const [A, B, C] = ['a', 'b', 'c'].map(table);

const built = (materialization) => ({ customProperties: { materialization, manifest_adapter: 'postgres' } });
const namesOf = (log, urn, scope = null, includeRemoved = false) =>
  new TestReplica().follow(log).index.assetNames({ urns: [urn], includeRemoved }, scope)[0];
const chain = () =>
  new TestLog().write(A, 'siblings', siblings(B)).write(B, 'status', {}).write(C, 'siblings', siblings(B));

describe('dbt', () => {
  it('joins a model and the table that it builds, under the name of the table', () => {
    const log = new TestLog().write(MODEL, 'datasetProperties', {}).write(ORDERS, 'upstreamLineage', copyOf(MODEL));
    expect([namesOf(log, MODEL), namesOf(log, ORDERS)]).toEqual(Array(2).fill([ORDERS, MODEL]));
  });

  it('joins a source and its table, which is primary once it is ingested', () => {
    const log = new TestLog().write(MODEL, 'upstreamLineage', copyOf(ORDERS));
    expect(namesOf(log, ORDERS)).toEqual([MODEL, ORDERS]);
    expect(namesOf(log.write(ORDERS, 'status', {}), MODEL)).toEqual([ORDERS, MODEL]);
  });

  it('joins across platform instances and letter case', () => {
    const [model, target] = [dbt('team.SHOP.PUBLIC.ORDERS'), table('eu.shop.public.orders')];
    expect(namesOf(new TestLog().write(target, 'upstreamLineage', copyOf(model)), model)).toEqual([target, model]);
  });

  it.each([
    ['a table that reads a model', table('shop.reports.orders'), copyOf(MODEL, 'TRANSFORMED')],
    ['a view of a model', table('shop.reports.orders'), copyOf(MODEL, 'VIEW')],
    ['a model that reads a table', MODEL, copyOf(ORDERS, 'TRANSFORMED')],
    ['a copy of a model under another name', table('shop.public.orders_backup'), copyOf(MODEL)],
    ['a copy in another environment', dataset('postgres', 'shop.public.orders', 'DEV'), copyOf(MODEL)],
    ['a copy between warehouses', dataset('snowflake', 'shop.public.orders'), copyOf(ORDERS)],
    ['a copy between dbt nodes', dbt('shop.marts.orders'), copyOf(MODEL)],
  ])('does not join %s', (_, urn, lineage) => {
    expect(namesOf(new TestLog().write(urn, 'upstreamLineage', lineage), urn)).toEqual([urn]);
  });

  it("keeps a view and its model together after the warehouse's connector replaces the view's lineage", () => {
    const log = new TestLog()
      .write(MODEL, 'datasetProperties', built('view'))
      .write(ORDERS, 'upstreamLineage', copyOf(MODEL))
      .write(ORDERS, 'upstreamLineage', copyOf(A, 'VIEW'));
    expect(namesOf(log, ORDERS)).toEqual([ORDERS, MODEL]);
  });

  it('goes by name only for a model that is built, a table that exists, and no edge that says otherwise', () => {
    const log = (materialization) => new TestLog().write(MODEL, 'datasetProperties', built(materialization));
    const elsewhere = table('eu.shop.public.orders');
    expect(namesOf(log('ephemeral').write(ORDERS, 'status', {}), MODEL)).toEqual([MODEL]);
    expect(namesOf(log('table'), MODEL)).toEqual([MODEL]);
    const stated = log('table').write(ORDERS, 'status', {}).write(elsewhere, 'upstreamLineage', copyOf(MODEL));
    expect(namesOf(stated, MODEL)).toEqual([elsewhere, MODEL]);
  });
});

it('joins siblings, whichever of them says so, through any number of names', () => {
  expect(namesOf(chain(), C)).toEqual([A, B, C]);
});

it('keeps an asset of many names in space that grows with their number', () => {
  const others = Array.from({ length: 300 }, (_, at) => table(`copy${1000 + at}`));
  const { db, index } = new TestReplica().follow(new TestLog().write(A, 'siblings', siblings(...others)));
  expect(index.assetNames({ urns: [others[7]] }, null)).toEqual([[A, ...others]]);
  expect(db.prepare('SELECT sum(length(names)) FROM current_names').pluck().get()).toBeLessThan(100_000);
});

it('prefers the sibling that says it is primary, and otherwise a name that has a schema', () => {
  const log = chain().write(B, 'schemaMetadata', { fields: [] });
  expect(namesOf(log, A)).toEqual([B, A, C]);
  expect(namesOf(log.write(C, 'siblings', { siblings: [B], primary: true }), A)).toEqual([C, B, A]);
});

it("follows a person's decisions, and a split outweighs any link", () => {
  const log = new TestLog().write(A, 'twinDecisions', decided(B, 'JOIN'));
  expect(namesOf(log, B)).toEqual([A, B]);
  expect(namesOf(chain().write(B, 'twinDecisions', decided(A, 'SPLIT')), C)).toEqual([B, C]);
  expect(namesOf(log.write(B, 'twinDecisions', decided(A, 'SPLIT')), A)).toEqual([A]);
});

it('joins nothing through a name that is hidden or deleted', () => {
  const removed = chain().write(B, 'status', { removed: true });
  expect([A, B].map((urn) => namesOf(chain(), urn, readingTables('a', 'c')))).toEqual([[A], [B]]);
  expect([A, B].map((urn) => namesOf(removed, urn))).toEqual([[A], [B]]);
  expect(namesOf(removed, A, null, true)).toEqual([A, C, B]);
  expect(namesOf(chain().delete(B), A, null, true)).toEqual([A]);
});

it('holds a link from its statement until that goes', () => {
  const log = new TestLog().write(B, 'status', {}).write(A, 'siblings', siblings(B));
  const stated = log.head;
  const { db } = new TestReplica().follow(log.write(A, 'siblings', siblings()));
  const at = (sequence) => assetFinder(db, viewOf(db, null, false, sequence))(nodeOf(db, B)).map(({ urn }) => urn);
  expect([stated - 1, stated, log.head].map(at)).toEqual([[B], [A, B], [B]]);
});

it('equals a rebuild after a trim and a purge, and verify notices a lost link', () => {
  const log = chain().write(A, 'siblings', siblings(C)).write(B, 'datasetProperties', described('b'));
  const live = new TestReplica().follow(log);
  live.follow(log.trim(log.head - 1).purge(C));
  const rebuilt = new TestReplica().follow(log);
  expect(compareReplicas(live.db, rebuilt.db)).toEqual([]);
  live.db.exec('DELETE FROM name_links');
  expect(compareReplicas(live.db, rebuilt.db)).toEqual([
    `link between names ${A} siblings sibling ${C} is missing from the replica`,
  ]);
});
