import { Option, type Command } from 'commander';
import { Failure } from '#base/errors';
import { counted } from '#base/plurals';
import { clientCommand, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { ingest } from '../ingest/ingest.js';
import { Preview, previewLines } from '../ingest/preview.js';
import { startProgress } from '../ingest/progress.js';
import { findSources } from '../ingest/sources.js';
import { countsLine, faultLine, reasonLines, runsLine, succeeded, type Tally } from '../ingest/tally.js';
import { note, print, printJson } from '../terminal/print.js';

interface IngestOptions extends ConnectionOptions {
  readonly runId?: string;
  readonly dryRun?: boolean;
  readonly failOnBreaking?: boolean;
}

export function registerIngest(program: Command): void {
  const failOnBreaking = 'a dry run that exits 1 if a column would be dropped or retyped, or a dataset removed';
  clientCommand(
    program,
    'ingest [file...]',
    'send the proposals or OpenLineage events in files, folders or standard input (-)',
  )
    .option('--run-id <id>', 'log the changes under this run, whichever the files name')
    .option('--dry-run', 'show what would change, and store nothing')
    .addOption(new Option('--fail-on-breaking', failOnBreaking).implies({ dryRun: true }))
    .action(withClient(run));
}

async function run(client: Client, options: IngestOptions, paths: string[]): Promise<void> {
  if (paths.length === 0 && process.stdin.isTTY)
    throw new Failure('invalid', 'name a file or folder, or - for standard input');
  const { runId, dryRun, json } = options;
  const sources = await findSources(paths.length > 0 ? paths : ['-']);
  const progress = startProgress(sources);
  const preview = new Preview();
  const tally = await ingest(client, sources, {
    runId,
    dryRun,
    onProgress: progress.update,
    onReply: dryRun ? (reply) => preview.add(reply) : undefined,
  }).finally(progress.stop);

  if (!succeeded(tally)) process.exitCode = 1;
  for (const fault of tally.brokenFiles) note(faultLine(fault));
  if (tally.stopped !== undefined) {
    note(`cadastre: ${tally.stopped}`);
    // An open pipe would keep the process waiting for input that it will not send.
    if (sources.some(({ bytes }) => bytes === undefined)) process.stdin.destroy();
    if (!json && tally.applied + tally.unchanged + tally.rejected === 0) return;
  }
  if (dryRun) return reportPreview(options, tally, preview);
  await (json ? printJson(tally) : print([...remarkLines(tally), ...runsLine(tally), countsLine(tally)]));
}

async function reportPreview({ json, failOnBreaking }: IngestOptions, tally: Tally, preview: Preview): Promise<void> {
  const result = preview.result();
  if (failOnBreaking && result.impact.length + preview.unseen > 0) process.exitCode = 1;
  if (preview.unseen > 0)
    note(`warning: ${counted(preview.unseen, 'proposal')} cannot be judged: a diff needs READ on the entity`);
  if (preview.requests > 1) {
    note(`warning: this took ${preview.requests} requests, and each was tried without the changes of those before it`);
  }
  if (json) return printJson({ ...tally, runIds: [], ...result });
  await print([...remarkLines(tally), ...previewLines(result), countsLine(tally)]);
}

function remarkLines({ warnings, rejections }: Tally): string[] {
  return [...reasonLines('warning', warnings), ...reasonLines('rejected', rejections)];
}
