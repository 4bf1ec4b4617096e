import type { SheetRemark } from '#core/api';
import { Baseline } from './baseline.js';
import { FIELDS, TOO_LONG, type Field } from './cells.js';
import type { Row, Sheet } from './read-sheet.js';

export interface EditedRow extends Row {
  /** Those whose cells count. */
  readonly fields: readonly Field[];
  /** Absent if somebody added the row, or made the file by hand. */
  readonly baseline?: Baseline;
}

/**
 * The rows that their author may have changed. A cell that is as it was exported does not count, whatever the catalog holds now.
 * Without a baseline, it is the empty cells that do not count: nobody can tell that one was emptied.
 */
export function editedRows(sheet: Sheet): { rows: EditedRow[]; problems: SheetRemark[]; warnings: SheetRemark[] } {
  const [rows, problems]: [EditedRow[], SheetRemark[]] = [[], []];
  for (const row of sheet.rows) {
    const { exported = '', urn } = row.cells;
    const baseline = Baseline.parse(exported);
    const problem = (message: string): number => problems.push({ row: row.number, heading: 'exported', message });
    const fields = FIELDS.filter((field) => {
      const cell = row.cells[field];
      return cell !== undefined && cell !== TOO_LONG && (baseline ? !baseline.hadCell(field, cell) : cell !== '');
    });
    if (exported && !baseline) problem('it is not as the export wrote it. Restore it, or empty it');
    else if (urn && baseline?.isOf(row.cells) === false)
      problem('it belongs to another row. Was only a part of the sheet sorted? In a row that you copied, empty it');
    else if (fields.length > 0) rows.push({ ...row, fields, baseline });
  }
  const [first, ...others] = rows.filter(({ baseline }) => !baseline);
  const subject = others.length > 0 ? `this row and ${others.length} more have` : 'this row has';
  const message = `${subject} nothing under "exported", so a filled cell replaces whatever the catalog holds now, and an empty one changes nothing`;
  return { rows, problems, warnings: first ? [{ row: first.number, message }] : [] };
}
