import { describe, expect, it } from '@jest/globals';
import { allows, parseAllowances } from './allow-file.js';
import { allowanceOf } from './summary.js';

const names = ['postgres', 'dbt'].map(
  (platform) => `urn:li:dataset:(urn:li:dataPlatform:${platform},shop.Orders,PROD)`,
);
const dropped = (column) => ({ urn: names[0], names, kind: 'columnDropped', column, description: '' }) as never;
const removed = { urn: names[0], names, kind: 'entityRemoved', description: '' } as never;
const accepted = (text, broken) => parseAllowances(text, 'allow.yml').some((entry) => allows(entry, broken));

describe('an allow file', () => {
  it.each([
    ['- { asset: shop.orders, column: EMAIL }', true, false],
    [`- Asset: ${names[1]}\r\n  Column: email\r\n  reason:\r\n`, true, false],
    ['[{"asset": "shop.orders", "column": "*"}]', true, false],
    ['- { asset: shop.orders }', false, true],
    ['- { asset: shop.orders, column: email, kind: columnRetyped }', false, false],
    ['- { asset: orders, column: email }', false, false],
    ['# Nothing yet.\n', false, false],
    ['---\n', false, false],
  ])('%j accepts a dropped column: %s, and a removal: %s', (text, column, removal) => {
    expect([accepted(text, dropped('email')), accepted(text, removed)]).toEqual([column, removal]);
  });

  it.each(['null', '1.50', 'a: b, c}', '#"\n'])("takes the report's line for the column %j", (column) => {
    expect(accepted(allowanceOf(dropped(column)), dropped(column))).toBe(true);
  });

  it.each([
    ['- asset: a\n  colum: b', 'allow.yml:2: unknown key "colum". Did you mean "column"?'],
    ['- asset: a\n  column:', 'allow.yml:2: column needs one text'],
    ['- asset: a\n  column: [b, c]', 'allow.yml:2: column needs one text'],
    ['- asset: a\n  column: *', 'write * in quotes'],
    ['- asset: a\n- column: b', 'allow.yml:2: the entry names no asset'],
    ['- { asset: a, kind: drop }', '"drop" is none of columnDropped'],
    ['shop.orders.email', 'allow.yml:1: expected a list'],
    ['- asset: a\n\tcolumn: b', 'indent with spaces'],
  ])('refuses %j', (text, message) => {
    expect(() => parseAllowances(text, 'allow.yml')).toThrow(message);
  });
});
