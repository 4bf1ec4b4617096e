import { stringify } from 'csv-stringify/sync';

export const LIST_FIELDS = ['owners', 'tags', 'terms'] as const;
export type ListField = (typeof LIST_FIELDS)[number];

/** What an import can change. */
export const FIELDS = ['description', ...LIST_FIELDS] as const;
export type Field = (typeof FIELDS)[number];

export const HEADINGS = ['name', 'platform', 'type', 'column', ...FIELDS, 'urn', 'exported'] as const;
export type Heading = (typeof HEADINGS)[number];

/** A heading that the file lacks has no cell, which is not the same as an empty one. */
export type Cells = Partial<Record<Heading, string>>;

/** Excel cuts a cell at 32,767 characters, and the cut text would come back as an edit. */
const MAX_CELL_LENGTH = 32_000;
export const TOO_LONG = '(too long for a spreadsheet: edit it in the app)';

const FORMULA = /^\s*[=+\-@＝＋－＠]/;
const MONTH = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}/gi;
/** Once any month is taken out: a number, an amount, a date or a time. */
const NUMERIC = /^(?=.*\d)[\d\s.,:/%()+\-et\p{Sc}]+(?:[ap]m)?$/iu;

/** Text as it is compared and exported. Spreadsheets and editors do not keep what this takes out. */
export function normalized(text: string): string {
  return text.toWellFormed().replace(/\r\n?/g, '\n').replaceAll('\0', '').trim().normalize();
}

export function fitted(text: string): string {
  return text.length > MAX_CELL_LENGTH ? TOO_LONG : text;
}

/** The names in a cell of owners, tags or terms. */
export function namesIn(cell: string): string[] {
  return cell
    .split(/[;\n]/)
    .map((name) => name.trim())
    .filter(Boolean);
}

export function csvOf(rows: readonly (readonly string[])[]): string {
  const guarded = rows.map((row) => row.map((text) => (needsGuard(text) ? `'${text}` : text)));
  // Without quotes, a spreadsheet that expects another separator would start a cell there, and run a formula after it.
  return stringify(guarded, { record_delimiter: 'windows', quoted_match: /[;\t\n|]/ });
}

/** The inverse of the guard that `csvOf` puts on a cell. */
export function unguarded(cell: string): string {
  return cell.startsWith("'") && needsGuard(cell) ? cell.slice(1) : cell;
}

/** Whether a spreadsheet would run or convert it. Apostrophes are looked past, so that text's own survive the way back. */
function needsGuard(text: string): boolean {
  const bare = text.replace(/^'+/, '');
  return FORMULA.test(bare) || /^(true|false)$/i.test(bare) || NUMERIC.test(bare.replace(MONTH, ''));
}
