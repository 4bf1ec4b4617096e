import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { compileModel, loadModel } from '#model/registry';
import { columns, dataset, described, indexOf, ownedBy, REMOVED, runs, tagList } from './catalogs.js';

const named = (...names: string[]) => indexOf(Object.fromEntries(names.map((name) => [dataset(name), {}])));

describe('words', () => {
  const spellings = ['CustomerOrders', 'customer_orders', 'db.sales.customer_orders'];
  const index = named(...spellings, 'customers', 'orders_by_customer_region');

  it.each(['customer orders', 'CustomerOrders', 'customer_orders', 'CUSTOMER-ORDERS', 'customerorders', 'cust order'])(
    '%s finds each way of writing the name, before looser matches',
    (text) => expect(index.names(text).slice(0, 3).sort()).toEqual(spellings),
  );

  it('narrows with quotes and with a minus', () => {
    expect(index.names('customer orders')).toContain('orders_by_customer_region');
    expect(index.names('"customer orders"').sort()).toEqual(spellings);
    expect(index.names('orders -sales -"by customer"').sort()).toEqual(['CustomerOrders', 'customer_orders']);
  });

  it('does not let a phrase span two columns', () => {
    expect(indexOf({ [dataset('t')]: columns('first', 'name') }).names('"first name"')).toEqual([]);
  });

  it('matches singular and plural', () => {
    const prose = indexOf({ [dataset('t')]: described('One category of addresses') });
    expect(prose.names('categories address')).toEqual(['t']);
  });

  it.each([
    ['cafe', 'Café_ventes'],
    ['CAFÉ', 'cafe_ventes'],
    ['cafe\u0301 ventes', 'CaféVentes'],
    ['strasse', 'Straße_Daten'],
    ['lodz', 'Łódź_2024'],
    ['ｓａｌｅｓ', 'sales_eu'],
    ['ЗАКАЗЫ', 'заказы_клиентов'],
    ['订单', '客户订单明细表'],
    ['客户明细', '客户订单明细表'],
    ['データ', '顧客データベース'],
    ['주문', '고객주문내역'],
    ['ลูกค้า', 'ข้อมูลลูกค้าใหม่'],
    ['ग्राहक', 'ग्राहक_सूची'],
    ['🚀', 'launch🚀log'],
    ['2024', 'orders2024'],
  ])('%s finds %s', (text, name) => expect(named(name, 'other', '单独订阅').names(text)).toEqual([name]));

  it('finds a word after an escaped comma', () =>
    expect(named('gross%2Cnet', 'other').names('net')).toEqual(['gross,net']));

  it('finds text on both sides of a NUL', () => {
    const index = indexOf({ [dataset('t')]: { datasetProperties: { name: 'before\0after \ud800' } } });
    expect(index.names('after\0before')).toEqual(['before\0after \ufffd']);
  });

  it('takes any text as a query', () => {
    const syntax = [
      '"',
      '-',
      '*',
      ':',
      '(',
      ')',
      ' ',
      'NEAR',
      'AND',
      '^',
      '{',
      '\0',
      '\ud800',
      '\\',
      'name:',
      'a',
      '订',
    ];
    const more = ['urn:li:tag:', 'createdAt:>', '2024-99-99', 'customProperties.', 'constructor:', '\u0301', '⑴', 'ﷺ'];
    const piece = fc.oneof(fc.constantFrom(...syntax, ...more), fc.string({ unit: 'binary', maxLength: 4 }));
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const text = pieces.join('');
        const page = index.search({ text, highlight: true, correctTypos: true });
        expect(page.results).toHaveLength(page.total);
        expect(index.reader.autocomplete({ text, limit: 2 }, null).length).toBeLessThan(3);
      }),
      { seed: 1, numRuns: runs(300) },
    );
    expect(index.search('many different words -no "a b" tag:x 订单 '.repeat(5000)).total).toBe(0);
  });
});

describe('ranking', () => {
  it('puts an exact name first, then the same name in another case, then the end of a qualified one', () => {
    const names = ['orders', 'Orders', 'db.orders', 'orders_archive'];
    expect(named(...names.toReversed()).names('orders')).toEqual(names);
  });

  it('puts a table before a container, a tag and a column of the same name', () => {
    const index = indexOf({
      'urn:li:container:c1': { containerProperties: { name: 'orders' } },
      'urn:li:tag:orders': {},
      [`urn:li:schemaField:(${dataset('t')},orders)`]: {},
      [dataset('db.orders')]: { datasetProperties: { name: 'orders' } },
    });
    expect(index.search('orders').results[0]?.urn).toBe(dataset('db.orders'));
  });

  it('finds any name first when it is pasted, whatever syntax it holds', () => {
    const name = fc.oneof(
      fc.string({ unit: 'grapheme', minLength: 1 }),
      fc.constantFrom('platform:kafka', '-orders', '"a" -b', '???', 'urn:li:tag:x', 'name:>z', 'x'.repeat(3000)),
    );
    const index = named('orders', 'a', 'b');
    fc.assert(
      fc.property(name, (text) => {
        fc.pre(/[^\s*]/.test(text) && !['orders', 'a', 'b'].includes(text.trim()));
        index.put(dataset('t'), { datasetProperties: { name: text } });
        expect(index.search(text).results[0]?.urn).toBe(dataset('t'));
      }),
      { seed: 2, numRuns: runs(200) },
    );
  });

  it('answers a URN with its entity, then with what carries it', () => {
    const index = indexOf({
      [dataset('t')]: { globalTags: tagList('pii') },
      'urn:li:tag:pii': {},
      [dataset('t2')]: {},
    });
    expect(index.names(` ${dataset('t')} `)).toEqual(['t']);
    expect(index.names('urn:li:tag:pii')).toEqual(['pii', 't']);
  });

  it('orders by boost, and lowers what is deprecated', () => {
    const index = indexOf({
      [dataset('tagged')]: { globalTags: tagList('revenue') },
      [dataset('columned')]: columns('net_revenue'),
      [dataset('revenue_a')]: { deprecation: { deprecated: true } },
      [dataset('revenue_b')]: {},
    });
    expect(index.names('revenue')).toEqual(['revenue_b', 'revenue_a', 'columned', 'tagged']);
  });

  it('follows the annotations of a custom model', () => {
    const folder = mkdtempSync(join(tmpdir(), 'cadastre-search-'));
    writeFileSync(
      join(folder, 'entity-registry.yml'),
      'id: shop\nentities:\n  - { name: widget, keyAspect: widgetKey, aspects: [widgetInfo] }\n',
    );
    writeFileSync(
      join(folder, 'Widget.pdl'),
      `namespace shop
      @Aspect = { "name": "widgetKey" }
      record WidgetKey { id: string }
      @Aspect = { "name": "widgetInfo" }
      record WidgetInfo {
        @Searchable = { "boostScore": 7.0 } motto: optional string
        @Searchable = { "boostScore": 6.0, "fieldNameAliases": ["remark"] } note: optional string
        @Searchable = { "fieldType": "KEYWORD", "addToFilters": true, "filterNameOverride": "Colour" } hue: optional string
        secret: optional string
      }`,
    );
    const model = compileModel(loadModel([folder]).definition);
    rmSync(folder, { recursive: true });
    const widgets = { a: { note: 'teal' }, b: { motto: 'teal' }, c: { hue: 'teal' }, d: { secret: 'teal' } };
    const index = indexOf(
      Object.fromEntries(Object.entries(widgets).map(([id, widgetInfo]) => [`urn:li:widget:${id}`, { widgetInfo }])),
      model,
    );
    expect(index.names('teal')).toEqual(['b', 'a']);
    expect(index.names('remark:teal')).toEqual(['a']);
    expect(index.search({ facets: 'default' }).facets).toContainEqual({
      field: 'hue',
      displayName: 'Colour',
      values: [{ value: 'teal', count: 1 }],
    });
  });
});

describe('what matches', () => {
  const index = indexOf({
    [dataset('people', 'snowflake')]: {
      ...columns('[version=2.0].[type=string].email', { fieldPath: 'ssn', globalTags: tagList('Sensitive') }),
      ...ownedBy('jdoe'),
      ...described(`${'Filler text. '.repeat(40)}Rebuilt nightly by the <b>loader</b>.`),
    },
    [dataset('people_eu', 'kafka')]: { domains: { domains: ['urn:li:domain:7f3a'] } },
    [dataset('客户订单明细')]: {},
    [dataset('peoples')]: REMOVED,
    'urn:li:corpuser:jdoe': { corpUserInfo: { displayName: 'Jane Doe' } },
    'urn:li:domain:7f3a': { domainProperties: { name: 'Marketing' } },
  });
  const marked = (text: string) =>
    index
      .search({ text, highlight: true, entityTypes: ['dataset'] })
      .results[0]?.matches.map(({ field, value, ranges }) => [field, ...ranges.map((range) => value.slice(...range))]);

  it.each([
    ['email', ['fieldPaths', 'email']],
    ['sensitive', ['fieldTags', 'Sensitive']],
    ['jdoe', ['owners', 'urn:li:corpuser:jdoe']],
    ['jane doe', ['owners', 'urn:li:corpuser:jdoe']],
    ['marketing', ['domains', 'urn:li:domain:7f3a']],
    ['loader nightly', ['description', 'nightly', 'loader']],
    ['peop', ['id', 'peop']],
    ['订单', ['id', '订单']],
  ])('says where %s matched', (text, match) => expect(marked(text)).toEqual([match]));

  it('leaves out the syntax of column paths and URNs', () => {
    expect(['version', 'string', 'dataPlatform'].flatMap((text) => index.names(text))).toEqual([]);
  });

  it.each([
    ['people platform:snowflake', ['people']],
    ['platform:Snowflake', ['people']],
    ['people -platform:snowflake', ['people_eu']],
    ['platform:kafka platform:snowflake', ['people_eu', 'people']],
    ['owner:"Jane Doe"', ['people']],
    ['domain:marketing type:dataset', ['people_eu']],
    ['column:email tag:sensitive', ['people']],
    ['id:*_eu', ['people_eu']],
    ['removed:true', ['peoples']],
    ['people:eu', ['people_eu']],
  ])('reads the filters in %s', (text, names) => expect(index.names(text)).toEqual(names));

  it('completes names from their first letter, and nothing else', () => {
    const complete = (text: string) => index.reader.autocomplete({ text, limit: 5 }, null).map(({ name }) => name);
    expect(complete('p')).toEqual(['people', 'people_eu']);
    expect(complete('people_e')).toEqual(['people_eu']);
    expect(complete('Jane D')).toEqual(['Jane Doe']);
    expect(complete('客户')).toEqual(['客户订单明细']);
    expect([...complete('nightly'), ...complete('')]).toEqual([]);
  });
});

describe('typos', () => {
  const index = indexOf({
    [dataset('customer_orders')]: {},
    [dataset('заказы')]: {},
    [dataset('invoices')]: REMOVED,
    [dataset('involves')]: {},
  });
  const corrected = (text: string) => index.search({ text, correctTypos: true });

  it.each([
    ['custmer orders', 'customer orders'],
    ['cusotmer_ordres', 'customer_orders'],
    ['CustomerOrdrs platform:hive', 'CustomerOrders platform:hive'],
    ['kustommer', 'customer'],
    ['закзы', 'заказы'],
  ])('corrects %s', (text, correctedText) => expect(corrected(text)).toMatchObject({ total: 1, correctedText }));

  it.each(['"custmer"', 'invoices', 'zebra', 'custmer platform:kafka'])('leaves %s without a hit', (text) => {
    expect(corrected(text)).toEqual({ total: 0, results: [], facets: [] });
  });

  it('corrects nothing unless asked', () => expect(index.search('custmer').total).toBe(0));
});
