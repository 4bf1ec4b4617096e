import type { Command } from 'commander';
import { Failure, isFailure } from '#base/errors';
import { counted } from '#base/plurals';
import type { ListedRun } from '#core/api';
import { clientCommand, positiveNumber, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { entityLines, NetChanges, totalsLine } from '../log/net-changes.js';
import { rollbackLines, rollbackTotals } from '../log/rollback-lines.js';
import { runHeading, runNote, runTotals } from '../log/run-lines.js';
import { canAsk, confirm } from '../terminal/confirm.js';
import { print, printJson } from '../terminal/print.js';
import { table } from '../terminal/table.js';
import { timeText } from '../terminal/words.js';

interface ListOptions extends ConnectionOptions {
  readonly limit: number;
  readonly edits?: boolean;
  readonly jobs?: boolean;
}

interface ShowOptions extends ConnectionOptions {
  readonly breaking?: boolean;
  readonly type?: string;
  readonly aspect?: string;
  readonly find?: string;
}

interface RollbackOptions extends ConnectionOptions {
  readonly dryRun?: boolean;
  readonly yes?: boolean;
}

export function registerRuns(program: Command): void {
  const runs = program.command('runs').description('list, show and roll back ingestion runs');
  clientCommand(runs, 'list', 'list the runs, newest first', true)
    .option('--limit <count>', 'the most runs', positiveNumber, 20)
    .option('--edits', 'list single edits made in the app too, as --json does')
    .option('--jobs', "list the runs of OpenLineage's jobs too, as --json does")
    .action(withClient(list));
  clientCommand(runs, 'show <runId>', 'show what a run changed')
    .option('--breaking', 'only changes that may break what reads the entity')
    .option('--type <entityType>', 'only this entity type')
    .option('--aspect <name>', 'only this aspect')
    .option('--find <text>', 'only entities with this text in their URN')
    .action(withClient(show));
  clientCommand(runs, 'rollback <runId>', 'show what undoing a run would do, then do it')
    .option('--dry-run', 'only show it')
    .option('-y, --yes', 'do not ask; needed when there is no terminal')
    .action(withClient(rollBack));
}

async function list(
  client: Client,
  { json, limit, edits = json ?? false, jobs = json ?? false }: ListOptions,
): Promise<void> {
  const runs: ListedRun[] = [];
  let cursor: string | undefined;
  for await (const page of client.pages('GET /api/v1/runs', { edits, jobs }, limit, (page) => page.runs)) {
    runs.push(...page.runs);
    cursor = page.cursor;
  }
  if (json) return printJson({ runs, cursor });
  const rows = runs.map((run) => [run.runId, timeText(run.startedAt), run.changes, run.actor, runNote(run)]);
  await print(runs.length > 0 ? table([['RUN', 'STARTED', 'CHANGES', 'ACTOR', ''], ...rows]) : 'No runs.');
  if (cursor !== undefined) await print('There are older ones; --limit shows more.');
}

async function show(client: Client, options: ShowOptions, runId: string): Promise<void> {
  const { json, breaking, type: entityType, aspect, find } = options;
  const query = { id: runId, breaking, entityType, aspect, find };
  const net = new NetChanges();
  let run: ListedRun | undefined;
  const { counts } = await client.call('GET /api/v1/rejections', { runId, counts: true, limit: 0 });
  const rejections = counts?.total ?? 0;
  try {
    for await (const page of client.pages('GET /api/v1/runs/:id', query, Infinity, (page) => page.changes)) {
      run = page.run;
      for (const change of page.changes) net.add(change);
    }
  } catch (error) {
    if (!isFailure(error, 'notFound') || rejections === 0) throw error;
    throw new Failure(
      error.code,
      `${error.message}; "cadastre rejections --run-id" lists its ${counted(rejections, 'rejection')}`,
    );
  }
  const summary = await client.call('GET /api/v1/runs/:id/summary', { id: runId });
  const entities = net.entities();
  if (json) return printJson({ run, points: net.points, entities, summary, rejections });
  if (run) await print(runHeading(run));
  for (const entity of entities) await print(entityLines(entity, breaking));
  await print([totalsLine(entities, net.points), ...runTotals(summary, rejections)]);
}

async function rollBack(client: Client, { json, dryRun, yes }: RollbackOptions, runId: string): Promise<void> {
  const preview = await client.call('POST /api/v1/runs/:id/rollback', { id: runId, dryRun: true });
  const endsHere = dryRun === true || preview.entities === 0;
  const mayProceed = yes === true || (canAsk() && !json);
  if (!json) await print([...rollbackLines(preview), `Preview: ${rollbackTotals(preview)}`]);
  else if (endsHere || !mayProceed) await printJson(preview);
  if (endsHere) return;
  if (!mayProceed) throw new Failure('precondition', 'nothing was changed; pass --yes to roll the run back');
  if (!yes) await confirm(`Roll back ${runId}?`);

  const report = await client
    .call('POST /api/v1/runs/:id/rollback', { id: runId, previewed: preview.sequence })
    .catch((error: unknown) => {
      if (!isFailure(error, 'unavailable')) throw error;
      throw new Failure(
        error.code,
        `${error.message}. All or a part may be done; the same command shows what is left, and resumes it`,
      );
    });
  if (json) return printJson(report);
  await print(`Rolled back${report.runId ? ` as run ${report.runId}` : ''}: ${rollbackTotals(report)}`);
}
