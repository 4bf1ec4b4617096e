import type { Command } from 'commander';
import type { Client } from '#client';
import { Failure } from '#problem';
import { clientCommand, withClient, type ConnectionOptions } from '../client-command.js';
import { ingest } from '../ingest/ingest.js';
import { startProgress } from '../ingest/progress.js';
import { findSources } from '../ingest/sources.js';
import { countsLine, faultLine, reasonLines, runsLine, succeeded } from '../ingest/tally.js';
import { note, print, printJson } from '../terminal/print.js';

interface IngestOptions extends ConnectionOptions {
  readonly runId?: string;
}

export function registerIngest(program: Command): void {
  clientCommand(program, 'ingest [file...]', 'send the proposals in files, folders or standard input (-)')
    .option('--run-id <id>', 'log the changes under this run, whichever the files name')
    .action(withClient(run));
}

async function run(client: Client, { json, runId }: IngestOptions, paths: string[]): Promise<void> {
  if (paths.length === 0 && process.stdin.isTTY)
    throw new Failure('invalid', 'name a file or folder, or - for standard input');
  const sources = await findSources(paths.length > 0 ? paths : ['-']);
  const progress = startProgress(sources);
  const tally = await ingest(client, sources, { runId, onProgress: progress.update }).finally(progress.stop);
  if (!succeeded(tally)) process.exitCode = 1;
  for (const fault of tally.brokenFiles) note(faultLine(fault));
  if (tally.stopped !== undefined) {
    note(`cadastre: ${tally.stopped}`);
    process.stdin.destroy();
  }
  if (json) return printJson(tally);
  await print([
    ...reasonLines('warning', tally.warnings),
    ...reasonLines('rejected', tally.rejections),
    ...runsLine(tally),
    countsLine(tally),
  ]);
}
