import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { Option, type Command } from 'commander';
import { Failure, isFailure } from '#base/errors';
import { counted } from '#base/plurals';
import { clientCommand, repeatable, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { systemCause } from '../ingest/sources.js';
import { reportLines, reportTotals, type OnConflict } from '../sheets/report-lines.js';
import { canAsk, confirm } from '../terminal/confirm.js';
import { note, print, printJson, write } from '../terminal/print.js';
import { saveFile } from '../terminal/save-file.js';

interface ExportOptions extends ConnectionOptions {
  readonly type?: string[];
  readonly filter?: string[];
  readonly columns?: boolean;
  readonly output?: string;
}

interface ImportOptions extends ConnectionOptions {
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly conflicts?: OnConflict;
}

const GZIP_MAGIC = '1f8b';

export function registerCsv(program: Command): void {
  const csv = program.command('csv').description('edit descriptions, owners, tags and terms in a spreadsheet');
  clientCommand(csv, 'export [text...]', 'write a row for each asset that a search finds')
    .option('--type <entityType>', 'only this entity type (repeatable)', repeatable)
    .option('--filter <field:value>', 'only assets with this value (repeatable)', repeatable)
    .option('--columns', 'a row for each of their columns instead')
    .option('-o, --output <file>', 'where to write it (default: standard output)')
    .action(withClient(exportCsv));
  const conflicts = 'for a description that somebody has changed since the export too: keep theirs, or overwrite it';
  clientCommand(csv, 'import <file>', 'show what an edited file would change, then change it, as one run')
    .option('--dry-run', 'only show it')
    .option('-y, --yes', 'do not ask; needed when there is no terminal')
    .addOption(new Option('--conflicts <choice>', conflicts).choices(['keep', 'overwrite']))
    .action(withClient(importCsv));
}

async function exportCsv(client: Client, options: ExportOptions, words: string[]): Promise<void> {
  const { type, filter, columns, output, json } = options;
  // `cadastre export` takes its file in this place, and a search for a file's name would find nothing.
  const stray = words.find((word) => /\.csv$/i.test(word));
  const { csv, rows } = await client.call('GET /api/v1/sheet', { q: words.join(' '), type, filter, columns });
  if (rows === 0 && stray) throw new Failure('invalid', `nothing matches; to write to ${stray}, pass it as --output`);
  if (output === undefined || output === '-') {
    if (json) return printJson({ csv, rows });
    await (process.stdout.isTTY ? print(csv.trim().split('\r\n')) : write(csv));
    if (rows === 0) note('Nothing matches, so there is only the header.');
    return;
  }
  await saveFile([Buffer.from(csv)], output);
  await (json ? printJson({ rows }) : print(`Wrote ${counted(rows, 'row')} to ${output}`));
}

async function importCsv(client: Client, options: ImportOptions, path: string): Promise<void> {
  const { json, dryRun, yes, conflicts } = options;
  const body = { file: await packed(path) };
  const preview = await client.call('POST /api/v1/sheet', { dryRun: true, conflicts }, body).catch((error: unknown) => {
    throw isFailure(error, 'invalid') ? new Failure(error.code, `${path}: ${error.message}`) : error;
  });
  const { counts } = preview;
  const isBlocked = counts.problems > 0 || (counts.conflicts > 0 && conflicts === undefined);
  const mayProceed = yes === true || (canAsk() && !json && path !== '-');
  const endsHere = dryRun === true || counts.changes === 0;
  if (!json) await print([...reportLines(preview, conflicts), `Preview: ${reportTotals(preview)}`]);
  else if (isBlocked || endsHere || !mayProceed) await printJson(preview);
  if (counts.problems > 0)
    throw new Failure('invalid', `nothing was imported; mend the ${counted(counts.problems, 'problem')} in ${path}`);
  if (isBlocked) throw new Failure('conflict', 'nothing was imported; pass --conflicts keep or --conflicts overwrite');
  if (endsHere) return;
  if (!mayProceed) throw new Failure('precondition', 'nothing was changed; pass --yes to import the file');
  if (!yes) await confirm(`Import ${path}?`);

  const order = { previewed: preview.plan, conflicts };
  const report = await client.call('POST /api/v1/sheet', order, body).catch((error: unknown) => {
    if (!isFailure(error, 'unavailable')) throw error;
    throw new Failure(error.code, `${error.message}. All or a part may be done; the same command shows what is left`);
  });
  if (json) return printJson(report);
  if (report.runId === undefined) return print('Nothing changed.');
  await print([`Imported as run ${report.runId}`, `To undo it: cadastre runs rollback ${report.runId}`]);
}

/** The server decodes it, so that the app and this command read a file alike. */
async function packed(path: string): Promise<string> {
  const bytes = await (path === '-' ? buffer(process.stdin) : readFile(path)).catch((error: unknown) => {
    throw new Failure('invalid', `${path}: ${systemCause(error)}`);
  });
  return (bytes.toString('hex', 0, 2) === GZIP_MAGIC ? bytes : gzipSync(bytes)).toString('base64');
}
