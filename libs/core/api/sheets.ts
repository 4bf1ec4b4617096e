import { z } from 'zod';
import { queryFlag, queryList, queryNames } from './input.js';
import { dryRun } from './proposals.js';
import { listOf, long, text, type Routes } from './route.js';

const row = long.describe('As a spreadsheet numbers it.');

const change = z
  .object({
    row,
    urn: text,
    name: text,
    column: text.optional().describe("The asset's column, if the row is about one."),
    field: z.enum(['description', 'owners', 'tags', 'terms']),
    removed: listOf(text).describe('The description that shows now, or the names that go.'),
    added: listOf(text),
  })
  .meta({ id: 'SheetChange_v1' });
/** What one cell changes. */
export type SheetChange = z.output<typeof change>;

const remark = z.object({ row, heading: text.optional(), message: text }).meta({ id: 'SheetRemark_v1' });
/** Something to say about a row, or about its cell under a heading. */
export type SheetRemark = z.output<typeof remark>;

const report = z.object({
  runId: text.optional().describe('The run of edits, if anything was written.'),
  plan: text.describe('Stands for all these changes. Pass it as `previewed`.'),
  counts: z.object({ rows: long, assets: long, changes: long, conflicts: long, problems: long, warnings: long }),
  changes: listOf(change).describe('The first 1,000, here and in each list below.'),
  conflicts: listOf(change).describe(
    'Descriptions that were changed in the file, and in the catalog since the export.',
  ),
  problems: listOf(remark).describe('While there is one, nothing is imported.'),
  warnings: listOf(remark),
});
export type SheetReport = z.output<typeof report>;

export const SHEET_ROUTES = {
  'GET /api/v1/sheet': {
    id: 'exportSheet',
    summary: "Export a search's descriptions, owners, tags and terms as CSV",
    query: z.object({
      q: text.default(''),
      type: queryNames.describe('Entity types.'),
      filter: queryList(text).default([]).describe('`field:value`.'),
      columns: queryFlag.default(false).describe('A row for each column, not for each asset.'),
    }),
    reply: z.object({ csv: text, rows: long }),
  },
  'POST /api/v1/sheet': {
    id: 'importSheet',
    summary: 'Import an edited CSV file, as one run of edits',
    query: z.object({
      dryRun,
      previewed: text.optional().describe("A dry run's `plan`. If it would now do something else, the answer is 409."),
      conflicts: z
        .enum(['refuse', 'keep', 'overwrite'])
        .default('refuse')
        .describe("`keep` leaves the catalog's description, and `overwrite` takes the file's."),
    }),
    body: z.object({ file: text.describe('Its bytes, gzipped or not, in Base64.') }),
    reply: report,
  },
} as const satisfies Routes;
