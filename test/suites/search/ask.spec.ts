import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import type { JsonObject } from '#base/json';
import type { ReadScope } from '#core/access';
import { criterionOf, type Question } from '#core/catalog';
import { dbt, siblings } from '../../../libs/storage/sqlite/assets.fixture.js';
import { readingTables, runs, table, TestLog, TestReplica, upstreams } from './catalogs.js';

const schema = (columns: string): JsonObject => ({ fields: columns.split(' ').map((fieldPath) => ({ fieldPath })) });

function logOf(tables: Record<string, string>): TestLog {
  const log = new TestLog();
  for (const [name, columns] of Object.entries(tables)) log.write(table(name), 'schemaMetadata', schema(columns));
  return log;
}

function asking(log: TestLog) {
  const { index } = new TestReplica().follow(log);
  const ask = (text: string, rest: Partial<Question> = {}, scope: ReadScope = null) =>
    index.ask({ text, limit: 10, ...rest }, scope);
  return { ask, names: (...args: Parameters<typeof ask>) => ask(...args).results.map(({ name }) => name) };
}

describe('a question', () => {
  const SHOP = {
    'shop.customers': 'customer_id name country',
    'shop.orders': 'order_id customer_id total shipped_at',
    'shop.refunds': 'refund_id order_id reason',
    'hr.employees': 'employee_id name salary HireDate',
    'geo.countrylanguage': 'code dest',
    'hr.highschooler': 'grade',
    'cn.订单明细': '客户编号',
  };
  const { ask, names } = asking(logOf(SHOP));

  it.each([
    ['What was the reason for each refund?', 'shop.refunds'],
    ['Who is paid the highest salaries?', 'hr.employees'],
    ['when were people hired', 'hr.employees'],
    ['shipping', 'shop.orders'],
    ['which languages are spoken', 'geo.countrylanguage'],
    ['destination', 'geo.countrylanguage'],
    ['How many high schoolers?', 'hr.highschooler'],
    ['List salaries in descending order', 'hr.employees'],
    ['哪些订单还没有发货', 'cn.订单明细'],
  ])('%s finds %s first', (question, name) => expect(names(question)[0]).toBe(name));

  it('finds nothing by grammar, punctuation or unknown words', () => {
    for (const text of ['what is it?', '"*) OR \0', 'zebras', 'workers']) expect(names(text)).toEqual([]);
  });

  it.each([
    ['custmer cuontry', 'customer country'],
    ['Which tables have the salery and the raeson?', 'Which tables have the salary and the reason?'],
    ['salery of zebras column:name', 'salary of zebras column:name'],
  ])('%s is corrected, and says so', (text, correctedText) => {
    expect(ask(text)).toEqual({ ...ask(correctedText), correctedText });
  });

  it('is not corrected beside a known word, or to a word that the caller may not read', () => {
    expect(ask('salery of customers')).not.toHaveProperty('correctedText');
    expect(ask('salery', {}, readingTables('shop.orders'))).toEqual({ results: [] });
  });

  it('gives the matching columns as evidence, the rarest first', () => {
    expect(ask('name and country of customers').results[0]?.matches.slice(0, 3)).toEqual([
      { field: 'fieldPaths', value: 'country', ranges: [[0, 7]] },
      { field: 'fieldPaths', value: 'name', ranges: [[0, 4]] },
      { field: 'fieldPaths', value: 'customer_id', ranges: [[0, 8]] },
    ]);
  });

  it('keeps to filters, given or typed, and to exclusions', () => {
    const filter = [[criterionOf({ field: 'fieldPaths', value: 'salary' })]];
    expect(names('name')).toHaveLength(2);
    expect(names('name', { filter })).toEqual(['hr.employees']);
    expect(names('name column:country')).toEqual(['shop.customers']);
    expect(names('name column:country', { filter })).toEqual([]);
    expect(names('which have column:salary')).toEqual(['hr.employees']);
    expect(names('name -salary')).toEqual(['shop.customers']);
  });

  it('is refused past its limits', () => {
    const words = Array.from({ length: 65 }, (_, at) => `w${at}`).join(' ');
    expect(() => ask(words)).toThrow('the limit is 64');
    expect(() => ask('a '.repeat(3000))).toThrow('4096 characters');
  });
});

describe('ranking', () => {
  it('counts a rare word above a common one', () => {
    const { names } = asking(logOf({ a: 'status', b: 'status', c: 'status', z: 'tonnage' }));
    expect(names('status and tonnage')[0]).toBe('z');
  });

  const foreignKey = { ...schema('x'), foreignKeys: [{ name: 'k', foreignDataset: table('b.people') }] };
  it.each<[string, (log: TestLog) => TestLog]>([
    ['its schema', (log) => log.write(table('b.visits'), 'schemaMetadata', schema('x'))],
    ['lineage', (log) => log.write(table('c.visits'), 'upstreamLineage', upstreams('b.people'))],
    ['a foreign key', (log) => log.write(table('c.visits'), 'schemaMetadata', foreignKey)],
  ])('lifts a table whose neighbour by %s has the other words', (_how, link) => {
    const { names } = asking(link(logOf({ 'a.people': 'x', 'b.people': 'x' })));
    expect(names('people with visits').filter((name) => name.endsWith('people'))).toEqual(['b.people', 'a.people']);
  });

  it('puts a table of a name above the hundreds in a schema of that name', () => {
    const log = logOf(Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`sales.t${at}`, 'x'])));
    for (let at = 0; at < 300; at++) log.write(table(`sales.t${at}`), 'datasetProperties', { name: `t${at}` });
    log.write(table('mart.daily_sales'), 'datasetProperties', { name: 'daily_sales' });
    expect(asking(log).names('sales')[0]).toBe('daily_sales');
  });

  it('finds by description, by type, and by the name of a domain', () => {
    const log = logOf({ a: 'x', b: 'x' })
      .write(table('a'), 'datasetProperties', { description: 'Chargebacks by day' })
      .write('urn:li:domain:7f3', 'domainProperties', { name: 'Treasury' })
      .write(table('b'), 'domains', { domains: ['urn:li:domain:7f3'] })
      .write('urn:li:dashboard:(looker,1)', 'dashboardInfo', { title: 'Chargebacks', description: '' })
      .write('urn:li:chart:(looker,1)', 'chartInfo', { title: 'Chargebacks', description: '' });
    const { ask, names } = asking(log);
    expect(names('chargebacks', { entityTypes: ['dataset'] })).toEqual(['a']);
    expect(names('treasury', { entityTypes: ['dataset'] })).toEqual(['b']);
    for (const type of ['chart', 'dashboard'])
      expect(ask(`which ${type} has chargebacks`).results[0]?.entityType).toBe(type);
  });

  it('gives an asset once, and neither deleted ones nor, unless asked, assertions', () => {
    const log = logOf({ orders: 'total', old_orders: 'total' })
      .write(dbt('orders'), 'siblings', siblings(table('orders')))
      .write(table('old_orders'), 'status', { removed: true })
      .write('urn:li:assertion:orders', 'status', { removed: false });
    const { ask } = asking(log);
    expect(ask('orders').results.map(({ names }) => names?.length)).toEqual([2]);
    expect(ask('orders', { entityTypes: ['assertion'] }).results).toHaveLength(1);
  });
});

describe('a limited caller', () => {
  const word = fc.constantFrom('order', 'orders', 'ordering', 'reorder', 'DataBases', 'databases', 'user_id', 'user');
  const columns = fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => words.join(' '));
  const tables = (prefix: string) =>
    fc.dictionary(
      word.map((name) => `s.${prefix}_${name}`),
      columns,
      { minKeys: 1, maxKeys: 4 },
    );

  it('gets the very reply that a catalog without the hidden tables would give', () => {
    const questions = ['ordered users', 'databased orders', 'data bases of a user', 'hidden'];
    const property = fc.property(tables('own'), tables('hidden'), (own, hidden) => {
      const [first = '', last = ''] = [Object.keys(own)[0], Object.keys(own).at(-1)];
      const whole = logOf({ ...hidden, ...own });
      for (const name of Object.keys(hidden))
        whole
          .write(table(name), 'upstreamLineage', upstreams(first, last))
          .write(table(name), 'siblings', siblings(table(first)));
      const [limited, alone] = [asking(whole), asking(logOf(own))];
      for (const text of questions)
        expect(limited.ask(text, {}, readingTables(...Object.keys(own)))).toEqual(alone.ask(text));
    });
    fc.assert(property, { seed: 19, numRuns: runs(15) });
  });

  it('gets the shortest names among hundreds that tie, whether it may read an asset in whole or in part', () => {
    const long = Array.from({ length: 450 }, (_, at) => `long${at}`);
    const log = logOf(Object.fromEntries([...long, 'p', 'q', 'hidden', 'z', 'y'].map((name) => [name, 'salary'])))
      .write(table('p'), 'siblings', siblings(table('q'), table('hidden')))
      .write(table('y'), 'deprecation', { deprecated: true });
    const scope = [...readingTables('p', 'q', 'y', 'z'), { entityType: 'dataset', urnGlob: '*long*' }];
    const expected = ['p', 'z', ...long.slice(0, 198)];
    expect(asking(log).names('salary', { limit: 200 }, scope).sort()).toEqual(expected.sort());
  });

  it('finds the part of an asset that it may read', () => {
    const log = logOf({ a: 'salary', b: 'grade', c: 'secret' }).write(
      table('a'),
      'siblings',
      siblings(table('b'), table('c')),
    );
    const { ask } = asking(log);
    const scope = readingTables('a', 'b');
    expect(ask('salary grade', {}, scope).results.map(({ names }) => names)).toEqual([[table('a'), table('b')]]);
    expect(ask('secret', {}, scope).results).toEqual([]);
  });
});
