import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';

export const rowsOf = (csv) => parse(csv, { columns: true, bom: true });

/** The file with some cells rewritten. Rows are chosen by their `column`, or else their `name`. */
export function edited(csv, edits, options = {}) {
  const rows = rowsOf(csv).map((row) => ({ ...row, ...edits[row.column ?? row.name] }));
  return stringify(rows, { header: true, ...options });
}
