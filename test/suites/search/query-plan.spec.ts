import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { Failure } from '#base/errors';
import { columns, dataset, indexOf, REMOVED, runs, tagList } from './catalogs.js';

const table = (name: string, platform: string, more = {}, aspects = {}) => ({
  [dataset(name, platform)]: { datasetProperties: { name, ...more }, ...aspects },
});
const index = indexOf({
  ...table('orders', 'snowflake', { created: { time: 10 }, description: 'One row for each logical order' }),
  ...table('fct_orders', 'hive', { created: { time: 20 } }, { globalTags: tagList('gold', 'pii') }),
  ...table(
    'payments',
    'hive',
    { created: { time: 30 }, customProperties: { encoding: 'utf-8' } },
    { globalTags: tagList('gold') },
  ),
  ...table('places', 'kafka', {}, columns('[version=2.0].[type=double].latitude')),
  ...table('d', 'kafka', { name: '2024 (draft' }),
  ...table('copy~1', 'kafka'),
  ...table('old_orders', 'hive', {}, REMOVED),
});
const found = (text: string) => index.names({ text, syntax: 'datahub' }).sort();
const [ORDERS, NOT_KAFKA] = [
  ['fct_orders', 'orders'],
  ['fct_orders', 'orders', 'payments'],
];

describe("DataHub's query syntax", () => {
  it.each([
    ['orders OR payments', NOT_KAFKA],
    ['orders|payments', NOT_KAFKA],
    ['orders AND gold', ['fct_orders']],
    ['orders + gold', ['fct_orders']],
    ['orders NOT gold', ['orders']],
    ['orders -gold', ['orders']],
    ['NOT kafka', NOT_KAFKA],
    ['gold -order', ['payments']],
    ['/q gold -payment', ['fct_orders']],
    ['kafka -2024 -copy', ['places']],
    ['gold + (-orders | snowflake)', ['payments']],
    ['places | orders + gold', ['fct_orders']],
    ['orders gold | places', ['fct_orders', 'places']],
    ['places OR orders AND gold', ['fct_orders', 'places']],
    ['places OR orders gold', ['fct_orders']],
    ['-(orders OR kafka)', ['payments']],
    ['"fct orders" OR "order logical"', ['fct_orders']],
    ['lat*', ['places']],
    ['fct_*', ['fct_orders']],
    ['*ment*', ['payments']],
    ['orders_*', []],
    ['tag:gold tag:pii', ['fct_orders', 'payments']],
    ['tag:gold AND tag:pii', ['fct_orders']],
    ['tag:gold + tag:pii', ['fct_orders']],
    [`${dataset('places', 'kafka')} OR payments`, ['payments', 'places']],
    ['fct:orders', ['fct_orders']],
    ['(orders', ORDERS],
    [
      '(name:"2024 \\(draft" OR name:"ord\\*" OR platform.keyword:"urn\\:li\\:dataPlatform\\:snowflake")',
      ['2024 (draft', 'orders'],
    ],
    ['(platform:hive AND -name:fct\\_orders AND createdAt:[* TO 30])', ['payments']],
    ['/q name:orders', ['orders']],
    ['/q name: *ORDER*', ORDERS],
    ['/q name:p?yments', ['payments']],
    ['/q name.delimited:orders', ORDERS],
    ['/q name.keyword:Orders', []],
    ['/q name:"2024 (draft"', ['2024 (draft']],
    ['/q name:(orders OR places) && !platform:kafka', ['orders']],
    ['/q +tags:gold tags:pii', ['fct_orders']],
    ['/q tags:urn\\:li\\:tag\\:pii', ['fct_orders']],
    ['/q customProperties: encoding*', ['payments']],
    ['/q customProperties:"encoding=utf-8"', ['payments']],
    ['/q fieldPaths: latitude', ['places']],
    ['/q fieldPaths: *latitude', ['places']],
    ['/q editedDescription: logical OR description: logical', ['orders']],
    ['/q description: *logic*', ['orders']],
    ['/q _exists_:tags', ['fct_orders', 'payments']],
    ['/q orders -_exists_:tags', ['orders']],
    ['/q createdAt:>10', ['fct_orders', 'payments']],
    ['/q createdAt:[10 TO 30}', ORDERS],
    ['/q createdAt:{10 TO *]', ['fct_orders', 'payments']],
    ['/q removed:true', ['old_orders']],
    ['/q *:* -kafka', NOT_KAFKA],
  ])('reads %s', (text, names) => expect(found(text)).toEqual(names));

  it.each([
    ['/q upstreamCountFeature:>2', /"upstreamCountFeature" is not a search field/],
    ['/q -_exists_:usage', /"usage" is not a search field/],
    ['-usage:high', /"usage" is not a search field/],
    ['NOT (orders OR usage:high)', /"usage" is not a search field/],
    ['runId:nightly', /"runId" is not a search field/],
    ['ordres~1', /fuzzy and proximity search is not supported: "ordres~1"/],
    ['/q "fct orders"~2', /fuzzy and proximity/],
    ['name:orders^2.5', /boosting is not supported/],
    ['/q orders^2', /boosting is not supported/],
    ['/q name:/ord.*/', /a regular expression is not supported/],
    ['/q createdAt:[10 30]', /a range other than/],
    ['/q name:"orders', /an unclosed quotation mark/],
    ['/q name:', /"name:" lacks a value/],
    ['-tag: pii', /"tag:" lacks a value/],
    ['createdAt:>2024-02-30', /"2024-02-30" is not a number or an ISO time/],
    ['/q (orders', /"\(" is not closed/],
    ['orders OR', /nothing follows "OR"/],
    ['orders | AND x', /"AND" stands where a word should/],
    [Array(33).fill('word').join(' '), /limit of 32 words/],
    [Array(101).fill('word').join(' OR '), /101 clauses are over the limit of 100/],
    [`${'('.repeat(2000)}a`, /nest deeper than the limit/],
    ['a'.repeat(5000), /limit of 4096 characters/],
  ])('refuses %.40s', (text, message) => expect(() => found(text)).toThrow(message));

  it('answers a query that is at the limits', () => {
    expect(found(Array.from({ length: 100 }, (_, at) => (at ? `name:*x${at}` : 'places')).join(' OR '))).toEqual([
      'places',
    ]);
    expect(found(`${'fctOrders -x (zebra OR ('.repeat(4)}gold${'))'.repeat(4)}`)).toEqual(['fct_orders']);
  });

  it('finds an entity by a name that is refused as syntax', () => expect(found('copy~1')).toEqual(['copy~1']));

  it('ranks and highlights the alternatives', () => {
    const { results } = index.search({ text: 'orders OR latitude', syntax: 'datahub', highlight: true });
    expect(results.map(({ name, matches }) => [name, matches[0]?.field])).toEqual([
      ['orders', 'name'],
      ['fct_orders', 'name'],
      ['places', 'fieldPaths'],
    ]);
  });

  it('combines clauses as sets', () => {
    const all = found('*');
    const leaf = fc.constantFrom('orders', 'gold', 'name:*s', 'platform:hive', 'createdAt:>10', '*ay*', '"fct orders"');
    const { query } = fc.letrec((tie) => ({
      query: fc.oneof(
        { maxDepth: 3 },
        leaf.map((text) => ({ text, names: found(text) })),
        tie('query').map((a) => ({ text: `NOT (${a.text})`, names: all.filter((name) => !a.names.includes(name)) })),
        fc.tuple(tie('query'), fc.constantFrom('OR', '|', 'AND', '+'), tie('query')).map(([a, operator, b]) => ({
          text: `(${a.text}) ${operator} (${b.text})`,
          names: all.filter((name) =>
            [a, b][/OR|\|/.test(operator) ? 'some' : 'every'](({ names }) => names.includes(name)),
          ),
        })),
      ),
    }));
    fc.assert(
      fc.property(query, ({ text, names }) => expect(found(`/q ${text}`)).toEqual(names)),
      { seed: 4, numRuns: runs(150) },
    );
  });

  it('answers or refuses any text, and natively refuses no syntax', () => {
    const pieces = [
      ...'()"|+-!*?\\:[]{}~^ \0',
      ' OR ',
      ' AND ',
      ' NOT ',
      ' TO ',
      'name:',
      '_exists_:',
      'orders',
      'urn:li:tag:',
      '订',
      '\ud800',
    ];
    fc.assert(
      fc.property(fc.constantFrom('', '/q '), fc.array(fc.constantFrom(...pieces)), (prefix, parts) => {
        const text = prefix + parts.join('');
        index.search({ text, highlight: true, correctTypos: true });
        try {
          found(text);
        } catch (error) {
          expect(error).toBeInstanceOf(Failure);
        }
      }),
      { seed: 5, numRuns: runs(500) },
    );
  });
});

describe('operators in native search', () => {
  it.each([
    ['orders -createdAt:>soon', [/"-createdAt:>soon" was read as words.*not a number/]],
    ['orders -tgas:gold', [/"-tgas:gold" was read as words.*"tgas" is not a search field/]],
    ['places OR (orders -tgas:gold)', [/"tgas" is not a search field/]],
    ['places OR (orders -createdAt:>5)', undefined],
    ['orders s3://bucket/orders', undefined],
  ])('says of %s whether a filter was read as words', (text, warnings) =>
    expect(index.search({ text }).warnings).toEqual(warnings?.map((each) => expect.stringMatching(each))),
  );

  it.each([
    ['orders OR payments', NOT_KAFKA],
    ['orders OR payments platform:hive', ['fct_orders', 'payments']],
    ['tag:pii OR column:latitude', ['fct_orders', 'places']],
    ['(orders -gold) OR places', ['orders', 'places']],
    ['orders AND gold', ['fct_orders']],
    ['orders NOT gold', ['orders']],
    ['platform:hive AND NOT tag:pii', ['payments']],
    ['orders NOT GOLD', []],
    ['orders or payments', []],
    ['ORDERS', ORDERS],
  ])('reads %s', (text, names) => expect(index.names(text).sort()).toEqual(names));
});
