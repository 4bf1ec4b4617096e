import { copyOf, dataset, dbt, decided, siblings } from '../assets.fixture.js';
import { readingTables, table, TestLog, TestReplica, upstreams } from '../replica.fixture.js';

const [LOWER, UPPER, QUOTED] = ['shop.orders', 'SHOP.ORDERS', '"shop"."orders"'].map(table);
const [A, B, C, D] = ['a', 'b', 'c', 'd'].map(table);

const holding = (...urns) => urns.reduce((log, urn) => log.write(urn, 'status', { removed: false }), new TestLog());
const indexOf = (log) => new TestReplica().follow(log).index;
const urnsIn = ({ twins }) => twins.map(({ names }) => names.map(({ urn }) => urn));
const pairs = (log, scope = null) => urnsIn(indexOf(log).listTwins({ limit: 9 }, scope));

describe('the list', () => {
  it('pairs names that differ in case or quoting, and pages them', () => {
    const others = [table('shop.order_s'), dataset('postgres', 'shop.orders', 'DEV'), dataset('mysql', 'shop.orders')];
    const index = indexOf(holding(LOWER, UPPER, QUOTED, ...others));
    const first = index.listTwins({ limit: 2 }, null);
    const rest = index.listTwins({ limit: 2, cursor: first.cursor }, null);
    expect([...urnsIn(first), ...urnsIn(rest)]).toEqual([
      [QUOTED, UPPER],
      [QUOTED, LOWER],
      [UPPER, LOWER],
    ]);
    expect(rest.cursor).toBeUndefined();
  });

  it('leaves out what is joined, split, deleted or hidden', () => {
    const both = () => holding(LOWER, UPPER);
    expect(pairs(both().write(LOWER, 'twinDecisions', decided(UPPER, 'JOIN')))).toEqual([]);
    expect(pairs(both().write(LOWER, 'twinDecisions', decided(UPPER, 'SPLIT')))).toEqual([]);
    expect(pairs(both().write(LOWER, 'status', { removed: true }))).toEqual([]);
    expect(pairs(both(), readingTables('shop.orders'))).toEqual([]);
  });

  it('has a spelling that only lineage mentions, while the caller can see that', () => {
    const log = holding(LOWER).write(A, 'upstreamLineage', upstreams('SHOP.ORDERS'));
    expect(indexOf(log).listTwins({ limit: 9 }, null).twins).toEqual([
      {
        names: [
          { urn: UPPER, stored: false },
          { urn: LOWER, stored: true },
        ],
      },
    ]);
    expect(pairs(log, readingTables('shop.orders', 'SHOP.ORDERS'))).toEqual([]);
    expect(pairs(log.write(A, 'upstreamLineage', upstreams()))).toEqual([]);
  });
});

describe('a decision', () => {
  const plan = (log, decision, ...names) => indexOf(log).planTwins({ decision, names }, null);

  it('is written only to names that are entities', () => {
    const source = dbt('shop.orders');
    expect(plan(new TestLog().write(source, 'upstreamLineage', copyOf(LOWER)), 'split', source, LOWER)).toEqual({
      pairs: [[source, LOWER]],
      stored: [source],
    });
  });

  it('splits every link that holds the two together, and no other', () => {
    const log = holding(C, D).write(A, 'siblings', siblings(B, C)).write(B, 'siblings', siblings(C, D));
    expect(plan(log, 'split', A, B).pairs).toEqual([
      [A, B],
      [C, B],
    ]);
  });

  it.each([
    [[A, table('typo')], 'typo,PROD) is not in the catalog'],
    [[A, A], 'the same URN'],
    [[A, 'urn:li:tag:a'], 'is not the URN of a dataset'],
    [[B, C], 'only lineage mentions these two'],
  ])('refuses %j', (names, cause) => {
    expect(() => plan(new TestLog().write(A, 'upstreamLineage', upstreams('b', 'c')), 'join', ...names)).toThrow(cause);
  });
});
