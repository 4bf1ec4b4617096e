import { describe, expect, it } from '@jest/globals';
import { columnMatcher, columnName, columnNamer } from './column-identity.js';

const BARCODE = '[version=2.0].[type=Rec].[type=string].barcode';

it.each([
  [BARCODE, 'barcode'],
  ['[version=2.0].[type=struct].address.[type=array].[type=string].lines', 'address.lines'],
  ['[version=2.0].[type=struct].tags.[type=union]', 'tags'],
  ['[version=2.0].[type=text[]].tags', 'tags'],
  ['[version=2.0].[type=string]', '[version=2.0].[type=string]'],
  ['[Order].[Total]', '[Order].[Total]'],
  ['SUM%28a%2C b%29', 'SUM(a, b)'],
  ['% of 100%25', '% of 100%25'],
])('names %s as %s', (path, name) => {
  expect(columnName(path)).toBe(name);
});

describe('matching a path to a schema', () => {
  it('joins plain, version 2 and percent-encoded spellings, whichever the schema has', () => {
    expect(columnMatcher([BARCODE])('barcode')).toBe(BARCODE);
    expect(columnMatcher(['barcode'])(BARCODE)).toBe('barcode');
    expect(columnMatcher(['SUM(t)'])('SUM%28t%29')).toBe('SUM(t)');
    expect(columnMatcher(['SUM%28t%29'])('sum(t)')).toBe('SUM%28t%29');
    expect(columnMatcher([BARCODE])('string')).toBeUndefined();
  });

  it('ignores case only where the schema has one such column', () => {
    expect(columnMatcher(['Harbour'])('harbour')).toBe('Harbour');
    expect(['Harbour', 'HARBOUR', 'harbour'].map(columnMatcher(['Harbour', 'HARBOUR']))).toEqual([
      'Harbour',
      'HARBOUR',
      undefined,
    ]);
  });

  it("tells a topic's key from its value", () => {
    const [key, value] = ['[version=2.0].[key=True].[type=int].id', '[version=2.0].[type=int].id'];
    const asked = ['id', 'ID', key, '[version=2.0].[key=True].[type=long].id'];
    expect(asked.map(columnMatcher([key, value]))).toEqual([value, value, key, key]);
    expect(columnMatcher([key])('id')).toBe(key);
  });
});

it("names a column as the first of an asset's schemas does, unless one of them tells cases apart", () => {
  const nameOf = columnNamer([
    ['EMAIL', 'ID'],
    ['email', BARCODE, 'id', 'Id'],
  ]);
  expect(['Email', 'BARCODE', 'ID', 'id', 'iD', 'other'].map(nameOf)).toEqual([
    'EMAIL',
    'barcode',
    'ID',
    'id',
    undefined,
    undefined,
  ]);
});
