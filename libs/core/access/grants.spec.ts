import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { tableUrn } from '#core/tables';
import { rightsOf, type ResourceGrant } from './grants.js';
import { CONFIG_URN } from './resource.js';

const table = (name: string, schema = 'druid'): string => tableUrn({ schema, name });
const reading = (type: string, name: string): ResourceGrant => ({ actions: ['READ'], type, name });

it.each([
  ['DATASOURCE', 'sales_*', table('sales_eu'), true],
  ['DATASOURCE', 'sales_*', table('sales_eu', 'ext'), false],
  ['DATASOURCE', 'sales', table('sales_eu'), false],
  ['DATASOURCE', 'a.c', table('abc'), false],
  ['DATASOURCE', 'ab*ba', table('aba'), false],
  ['EXTERNAL', '(*)', table('(x)', 'ext'), true],
  ['CONFIG', 'CONFIG', CONFIG_URN, true],
  ['tag', 'urn:li:tag:p*', 'urn:li:tag:pii', true],
  ['dataset', '*', 'urn:li:tag:pii', false],
  ['*', 'urn:*', table('orders'), false],
])('a grant on %s %s covers %s: %s', (type, name, urn, covered) => {
  expect(rightsOf([reading(type, name)]).can('READ', urn)).toBe(covered);
});

it('does not let one action or operation imply another', () => {
  const rights = rightsOf([{ actions: ['WRITE'], type: '*', name: '*' }, { operations: ['sync'] }]);
  expect([rights.can('WRITE', table('a')), rights.can('READ', table('a'))]).toEqual([true, false]);
  expect([rights.canRun('sync'), rights.canRun('push')]).toEqual([true, false]);
});

it('has a read scope that admits exactly what `can` does', () => {
  const text = (units: string) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 3 });
  const grant = fc.tuple(fc.constantFrom('*', 'DATASOURCE', 'EXTERNAL', 'tag'), text('****a5%(.\\␟'));
  const urn = fc.oneof(
    fc.tuple(text('a25%(.\\␟'), fc.constantFrom('druid', 'ext')).map(([name, schema]) => table(name, schema)),
    fc.tuple(fc.constantFrom('tag', 'tags'), text('a5%.\\\n')).map(([type, name]) => `urn:li:${type}:${name}`),
  );
  const property = fc.property(fc.array(grant, { maxLength: 3 }), urn, (grants, urn) => {
    const { can, readScope } = rightsOf(grants.map(([type, name]) => reading(type, name)));
    expect(readScope === null || new RegExp(readScope, 'su').test(urn)).toBe(can('READ', urn));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
