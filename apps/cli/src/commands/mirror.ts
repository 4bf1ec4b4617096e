import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { isFailure } from '#base/errors';
import { clientCommand, wholeNumber, withClient } from '../client-command.js';
import type { Client } from '../client.js';
import { newRunId } from '../ingest/ingest.js';
import type { CatalogPair } from '../mirror/catalog-pair.js';
import { Copier } from '../mirror/copier.js';
import { MirrorPass, type Progress } from '../mirror/mirror.js';
import { ProgressFile } from '../mirror/progress-file.js';
import { progressNotes } from '../mirror/progress-notes.js';
import type { Scope } from '../mirror/scope.js';
import { openSides, readScope, withSourceOptions, type SourceOptions } from '../mirror/source-options.js';
import { countsLine, emptyTally, isComplete, leftOutLines, tallyLines } from '../mirror/tally.js';
import { note, print, printJson } from '../terminal/print.js';

interface MirrorOptions extends SourceOptions {
  readonly from: string;
  readonly follow?: boolean;
  readonly interval: number;
  readonly delete?: boolean;
  readonly state?: string;
}

export function registerMirror(program: Command): void {
  const command = clientCommand(program, 'mirror', 'copy a running DataHub into this catalog')
    .requiredOption('--from <url>', "DataHub's GMS, or another Cadastre")
    .option('--follow', 'start another pass whenever one has ended')
    .option('--interval <seconds>', 'the pause between passes', wholeNumber, 300)
    .option('--delete', 'remove copies that the source has deleted, unless they were changed here')
    .option('--state <file>', 'where an unfinished pass keeps its place (default: a file in the current folder)');
  withSourceOptions(command).action(withClient(run));
}

async function run(client: Client, options: MirrorOptions): Promise<void> {
  const sides = openSides(options.from, options);
  const file = new ProgressFile([sides.source.base, sides.local.base], options.state);

  // Outside the loop, so that `--follow` does not wait for a mistyped address to come back.
  let scope: Scope | undefined = await readScope(sides, options);
  if (!options.json) await print(leftOutLines(scope));
  for (; ; scope = undefined) {
    try {
      await runPass(client, sides, scope ?? (await readScope(sides, options)), file, options);
    } catch (error) {
      if (!options.follow || !(isFailure(error, 'unavailable') || isFailure(error, 'overloaded'))) throw error;
      note(`warning: ${error.message}. Trying again in ${options.interval} s`);
    }
    if (!options.follow) return;
    await sleep(1000 * options.interval);
  }
}

async function runPass(
  client: Client,
  sides: CatalogPair,
  scope: Scope,
  file: ProgressFile,
  options: MirrorOptions,
): Promise<void> {
  const job = [sides.source.base, sides.local.base, scope.types, options.delete];
  const [resumed, save] = [await file.load(job), file.saver(job)];
  if (resumed) note(`Resuming from ${file.path}, after ${progressLine(resumed)}`);
  const show = progressNotes();
  const runId = newRunId('mirror');
  const from = resumed ?? { doneTypes: [], tally: emptyTally() };
  await save(from);
  const tally = await new MirrorPass(sides, new Copier(client, sides.source, runId), from, {
    delete: options.delete,
    onProgress(progress) {
      show(progressLine(progress));
      return save(progress);
    },
  }).run(scope);
  await file.remove();

  if (!options.follow && !isComplete(tally)) process.exitCode = 1;
  if (options.json) return printJson({ ...tally, leftOut: scope.leftOut }, 'oneLine');
  await print([...tallyLines(tally), ...(tally.deleted > 0 ? [`Run of the deletes: ${runId}`] : [])]);
}

function progressLine({ current, tally }: Progress): string {
  return countsLine(tally) + (current ? ` (${current.type} ${current.position.offset} of ${current.total})` : '');
}
