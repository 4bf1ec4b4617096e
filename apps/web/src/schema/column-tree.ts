import { columnName } from '#base/columns';
import { groupBy } from '#base/multimap';
import type { Column } from '../registry/entity-view.js';

export interface ColumnRow {
  /** Its place among all rows. Paths may repeat, as the members of a union do. */
  readonly id: number;
  readonly column: Column;
  /** Without DataHub's type markers. */
  readonly path: string;
  /** The part of the path below its parent. */
  readonly name: string;
  readonly depth: number;
  readonly parent?: ColumnRow;
  readonly hasChildren: boolean;
}

/** Puts each column under the nearest one whose path is a prefix of its own. Siblings keep their order. */
export function columnTree(columns: readonly Column[]): ColumnRow[] {
  const entries = columns.map((column) => ({ column, path: columnName(column.fieldPath) }));
  const byPath = new Map(entries.toReversed().map((entry) => [entry.path, entry]));
  const byFieldPath = new Map(entries.toReversed().map((entry) => [entry.column.fieldPath, entry]));
  const children = groupBy(entries, ({ column, path }) => {
    const [nearest] = prefixesOf(path).flatMap((prefix) => byPath.get(prefix) ?? []);
    // The members of a union share one plain path. Only the type markers tell whose field this is.
    const marked = prefixesOf(column.fieldPath).map((prefix) => byFieldPath.get(prefix));
    return marked.find((entry) => entry && entry.path === nearest?.path) ?? nearest;
  });
  const rows: ColumnRow[] = [];
  const add = (entry: (typeof entries)[number], parent?: ColumnRow): void => {
    const below = children.get(entry) ?? [];
    const name = parent ? entry.path.slice(parent.path.length + 1) : entry.path;
    const row = {
      ...entry,
      id: rows.length,
      name,
      depth: parent ? parent.depth + 1 : 0,
      parent,
      hasChildren: below.length > 0,
    };
    rows.push(row);
    for (const child of below) add(child, row);
  };
  for (const root of children.get(undefined) ?? []) add(root);
  return rows;
}

/** Longest first. */
function prefixesOf(path: string): string[] {
  return [...path.matchAll(/\./g)].map(({ index }) => path.slice(0, index)).reverse();
}

/** With a text to find: the rows that hold it, and their ancestors. Without: those that are not under a folded row. */
export function visibleRows(
  rows: readonly ColumnRow[],
  folded: ReadonlySet<number>,
  find: string,
  textOf: (column: Column) => string,
): ColumnRow[] {
  const shown = new Set<ColumnRow>();
  const wanted = find.trim().toLowerCase();
  for (const row of rows) {
    if (wanted === '') {
      if (!row.parent || (shown.has(row.parent) && !folded.has(row.parent.id))) shown.add(row);
    } else if (`${row.path}\n${textOf(row.column)}`.toLowerCase().includes(wanted)) {
      for (let each: ColumnRow | undefined = row; each; each = each.parent) shown.add(each);
    }
  }
  return rows.filter((row) => shown.has(row));
}
