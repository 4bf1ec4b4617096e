import { describe, expect, it } from '@jest/globals';
import type { Column } from '../registry/entity-view.js';
import { columnTree, visibleRows, type ColumnRow } from './column-tree.js';

const treeOf = (...paths: string[]) => columnTree(paths.map((fieldPath) => ({ fieldPath }) as Column));
const outline = (rows: readonly ColumnRow[]) => rows.map(({ depth, name }) => '>'.repeat(depth) + name);

describe('columnTree', () => {
  it('nests columns under their parents, wherever they are listed', () => {
    expect(outline(treeOf('a.b.c', 'z', 'a', 'a.b', 'a.d'))).toEqual(['z', 'a', '>b', '>>c', '>d']);
  });

  it('keeps the dots of a name that has no parent', () => {
    expect(outline(treeOf('price.eur', 'a', 'a.x.y'))).toEqual(['price.eur', 'a', '>x.y']);
  });

  it("reads DataHub's typed paths, and keeps each member of a union", () => {
    const root = '[version=2.0].[type=com.shop.Order]';
    const rows = treeOf(
      `${root}.[type=union].id`,
      `${root}.[type=union].[type=long].id`,
      `${root}.[type=array].[type=Line].lines`,
      `${root}.[type=array].[type=Line].lines.[type=decimal(10,2)].price`,
    );
    expect(outline(rows)).toEqual(['id', 'id', 'lines', '>price']);
  });

  it("puts a union member's fields under that member", () => {
    const member = (type: string) => `[version=2.0].[type=union].[type=${type}].u`;
    const fields = ['A', 'B'].flatMap((type) => [member(type), `${member(type)}.[type=int].of${type}`]);
    expect(outline(treeOf('[version=2.0].[type=union].u', ...fields))).toEqual(['u', 'u', '>ofA', 'u', '>ofB']);
  });
});

describe('visibleRows', () => {
  const rows = treeOf('a', 'a.b', 'a.b.needle', 'z');

  it('hides everything under a folded row', () => {
    expect(outline(visibleRows(rows, new Set([0]), '', () => ''))).toEqual(['a', 'z']);
  });

  it('finds a column inside a folded row, with its ancestors', () => {
    expect(outline(visibleRows(rows, new Set([0]), 'NEEDLE', () => ''))).toEqual(['a', '>b', '>>needle']);
  });
});
