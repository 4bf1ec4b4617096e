import { expect, it } from '@jest/globals';
import { impactCsv } from './impact-csv.js';

const asset = { urn: 'urn:li:chart:u', names: [], distance: 1, owners: [], columns: [], traced: true, platforms: [] };
const rowFor = (name: string) => impactCsv([asset], () => name, false).replace(/^.*\n/, '');

it.each(['=1+1', '+1', '-1', '@SUM(A1)'])('keeps %s from becoming a formula', (name) => {
  expect(rowFor(name)).toBe(`1,'${name},,chart,,,urn:li:chart:u\n`);
});

it.each([
  ['a,=b', '"a,=b"'],
  ['a;=b', '"a;=b"'],
  ['a\r=b', '"a\r=b"'],
  ['a"\n=b', '"a""\n=b"'],
])('keeps %j in one cell', (name, cell) => {
  expect(rowFor(name)).toBe(`1,${cell},,chart,,,urn:li:chart:u\n`);
});
