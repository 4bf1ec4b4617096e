import { Readable } from 'node:stream';
import { setImmediate as breathe } from 'node:timers/promises';
import { CsvError, parse, type Options } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { didYouMean, Failure, LIMITS, quote } from '#base/errors';
import { BrokenFile, decodeStream } from '#base/text-file';
import type { SheetRemark } from '#core/api';
import { FIELDS, HEADINGS, normalized, unguarded, type Cells, type Heading } from './cells.js';

export interface Row {
  /** As a spreadsheet numbers it, so a line break inside a cell does not count. */
  readonly number: number;
  readonly cells: Cells;
}

export interface Sheet {
  readonly headings: readonly Heading[];
  readonly headerRow: number;
  readonly rows: readonly Row[];
  readonly problems: readonly SheetRemark[];
  readonly warnings: readonly SheetRemark[];
}

interface Header {
  readonly delimiter: string;
  readonly number: number;
  readonly cells: readonly string[];
  readonly headings: readonly (Heading | undefined)[];
}

const DELIMITERS = [',', ';', '\t', '|'];
const MAX_ROWS_ABOVE_HEADER = 50;
const CHUNK_LENGTH = 64 * 1024;
const CSV: Options = { relax_column_count: true, relax_quotes: true, record_delimiter: '\n', ltrim: true };

const SPELLINGS = new Map<string, Heading>([
  ...HEADINGS.map((heading) => [heading, heading] as const),
  ['table', 'name'],
  ['asset', 'name'],
  ['columnname', 'column'],
  ['field', 'column'],
  ['owner', 'owners'],
  ['tag', 'tags'],
  ['term', 'terms'],
  ['glossaryterms', 'terms'],
]);

/** The rows under the first one that looks like the header. Throws an `invalid` failure for a file that is no such table. */
export async function readSheet(file: Uint8Array): Promise<Sheet> {
  // Excel reads this line as an instruction, and gives it no row.
  const text = (await textOf(file)).replace(/^"?sep=.?"?\n/i, '');
  const header = headerOf(text);
  const [rows, problems]: [Row[], SheetRemark[]] = [[], []];
  let number = 0;
  try {
    for await (const record of recordsOf(text, header.delimiter)) {
      if (++number <= header.number || isBlankOrHeader(record, header)) continue;
      const message = misfit(record, header);
      if (message) problems.push({ row: number, message });
      else rows.push({ number, cells: cellsOf(record, header) });
      if (rows.length + problems.length > LIMITS.sheetRows) throw sheetTooLarge('split the file');
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const isOpen = error.code === 'CSV_QUOTE_NOT_CLOSED';
    const cause = isOpen ? 'a cell opens with a quote (") that never closes; is the file cut short?' : error.message;
    throw new Failure('invalid', `row ${number + 1}: ${cause}`);
  }
  const headings = header.headings.filter((heading) => heading !== undefined);
  return { headings, headerRow: header.number, rows, problems, warnings: ignoredColumns(header) };
}

export function sheetTooLarge(advice: string): Failure {
  const limit = `${LIMITS.sheetRows} rows or ${LIMITS.sheetBytes / 2 ** 20} MiB`;
  return new Failure('tooLarge', `the sheet is over the limit of ${limit}: ${advice}`);
}

async function textOf(file: Uint8Array): Promise<string> {
  let [text, bytes] = ['', 0];
  try {
    for await (const chunk of decodeStream(Readable.from([file]))) {
      text += chunk;
      if ((bytes += Buffer.byteLength(chunk)) > LIMITS.sheetBytes) throw sheetTooLarge('split the file');
    }
  } catch (error) {
    if (!(error instanceof BrokenFile)) throw error;
    throw new Failure('invalid', `line ${error.line}: ${error.message}. In a spreadsheet, save it as "CSV UTF-8"`);
  }
  return text;
}

/** Other requests are served between chunks. */
async function* recordsOf(text: string, delimiter: string): AsyncGenerator<string[]> {
  const bytes = Buffer.from(text);
  async function* chunks(): AsyncGenerator<Buffer> {
    for (let at = 0; at < bytes.length; at += CHUNK_LENGTH) {
      yield bytes.subarray(at, at + CHUNK_LENGTH);
      await breathe();
    }
  }
  yield* Readable.from(chunks()).pipe(parse({ ...CSV, delimiter })) as AsyncIterable<string[]>;
}

/** The separator is the one that gives a header. */
function headerOf(text: string): Header {
  const start = text.slice(0, CHUNK_LENGTH);
  for (const delimiter of DELIMITERS) {
    const options = { ...CSV, delimiter, to: MAX_ROWS_ABOVE_HEADER + 1, skip_records_with_error: true };
    for (const [at, cells] of parseAll(start, options).entries()) {
      const headings = cells.map(headingOf);
      const has = (heading: Heading): boolean => headings.includes(heading);
      if (!(has('urn') || has('name')) || !FIELDS.some(has)) continue;
      const twice = headings.find((heading, place) => heading && headings.indexOf(heading) < place);
      if (twice) throw new Failure('invalid', `row ${at + 1}: two columns stand for "${twice}"; delete or rename one`);
      return { delimiter, number: at + 1, cells, headings };
    }
  }
  const first = start.trim().split('\n', 1)[0] ?? '';
  throw new Failure(
    'invalid',
    `no header row was found. It needs "urn" or "name", and one of ${FIELDS.map((field) => `"${field}"`).join(', ')}; ` +
      (first ? `the file starts with ${quote(first)}` : 'the file is empty'),
  );
}

function headingOf(cell: string): Heading | undefined {
  return SPELLINGS.get(cell.toLowerCase().replace(/[\s_-]/g, ''));
}

/** Files that were pasted together repeat the header. */
function isBlankOrHeader(record: readonly string[], header: Header): boolean {
  return record.every(isBlank) || header.cells.every((cell, at) => cell === record[at]);
}

/** Cells that have slid under another heading must not be taken for edits. A row of one cell is a note, and changes nothing. */
function misfit(record: readonly string[], { headings, delimiter }: Header): string | undefined {
  const sizes = `it has ${record.length} cells, and the header has ${headings.length}`;
  if (!record.slice(headings.length).every(isBlank))
    return `${sizes}. A cell that holds ${quote(delimiter)} needs quotes around it`;
  const lacking = headings.slice(record.length);
  const isCut = record.length > 1 && (lacking.includes('urn') || lacking.includes('exported'));
  return isCut ? `${sizes}. Is it cut short?` : undefined;
}

function cellsOf(record: readonly string[], { headings }: Header): Cells {
  const cells: Cells = {};
  for (const [at, heading] of headings.entries()) if (heading) cells[heading] = unguarded(normalized(record[at] ?? ''));
  return cells;
}

function ignoredColumns({ number: row, cells, headings }: Header): SheetRemark[] {
  return cells
    .filter((cell, at) => !headings[at] && !isBlank(cell))
    .map((cell) => ({ row, message: `the column ${quote(cell)} is ignored.${didYouMean(cell, HEADINGS)}` }));
}

function isBlank(cell: string): boolean {
  return cell.trim() === '';
}
