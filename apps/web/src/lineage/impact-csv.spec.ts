import { expect, it } from '@jest/globals';
import { impactCsv } from './impact-csv.js';

const rowFor = (name: string) =>
  impactCsv([{ distance: 1, urn: 'u', entity: { name, entityType: 'chart', owners: [] } }]).replace(/^.*\n/, '');

it.each(['=1+1', '+1', '-1', '@SUM(A1)'])('keeps %s from becoming a formula', (name) => {
  expect(rowFor(name)).toBe(`1,'${name},,chart,,,u\n`);
});

it.each([
  ['a,=b', '"a,=b"'],
  ['a;=b', '"a;=b"'],
  ['a\r=b', '"a\r=b"'],
  ['a"\n=b', '"a""\n=b"'],
])('keeps %j in one cell', (name, cell) => {
  expect(rowFor(name)).toBe(`1,${cell},,chart,,,u\n`);
});
