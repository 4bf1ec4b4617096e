import { expect, it } from '@jest/globals';
import { tableUrn } from '#core/tables';
import { readerOf, rightsOf, type ResourceGrant } from './grants.js';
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
  const rights = rightsOf([reading(type, name)]);
  expect(rights.can('READ', urn)).toBe(covered);
  // The resource CONFIG is no entity, and so in no scope.
  expect(readerOf(rights.readScope).can('READ', urn)).toBe(covered && urn !== CONFIG_URN);
});

it('does not let one action or operation imply another', () => {
  const rights = rightsOf([{ actions: ['WRITE'], type: '*', name: '*' }, { operations: ['sync'] }]);
  expect([rights.can('WRITE', table('a')), rights.can('READ', table('a'))]).toEqual([true, false]);
  expect([rights.canRun('sync'), rights.canRun('push')]).toEqual([true, false]);
});

it('gives the read scope as data', () => {
  const scopeOf = (...grants: ResourceGrant[]) => rightsOf(grants).readScope;
  expect([scopeOf(), scopeOf(reading('tag', 'a'), reading('*', '*'))]).toEqual([[], null]);
  expect(scopeOf(reading('*', 'sales_*'))).toEqual([
    { schema: 'druid', nameGlob: 'sales_*' },
    { schema: 'ext', nameGlob: 'sales_*' },
    { entityType: '*', urnGlob: 'sales_*' },
  ]);
});
