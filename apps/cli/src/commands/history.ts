import type { Command } from 'commander';
import type { LoggedChange } from '#core/api';
import { clientCommand, positiveNumber, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { actionOf, authorOf, differenceLines, UNKNOWN, unknownOf } from '../log/change-lines.js';
import { note, print, printJson } from '../terminal/print.js';
import { indented, timeText } from '../terminal/words.js';

interface HistoryOptions extends ConnectionOptions {
  readonly aspect?: string;
  readonly limit?: number;
  readonly points?: boolean;
  readonly moments?: boolean;
}

export function registerHistory(program: Command): void {
  clientCommand(program, 'history <urn>', 'show who changed what in an entity, newest first')
    .option('--aspect <name>', 'only this aspect')
    .option('--limit <count>', 'the most changes (default: all)', positiveNumber)
    .option('--points', 'list timeseries points too, as --json does')
    .option('--moments', 'give the --as-of of just before each change, and before and after its run')
    .action(withClient(run));
}

async function run(client: Client, options: HistoryOptions, urn: string): Promise<void> {
  const { json, aspect, limit = Infinity } = options;
  const points = Boolean(options.points ?? json ?? aspect);
  const pages = client.pages(
    'GET /api/v1/entities/:urn/history',
    { urn, aspect, points, extents: options.moments },
    limit,
    (page) => page.changes,
  );
  const changes: LoggedChange[] = [];
  for await (const page of pages) {
    if (json) changes.push(...page.changes);
    else
      await print(
        page.changes.length > 0 ? page.changes.flatMap((change) => changeLines(change, options)) : 'No changes.',
      );
  }
  if (json) return printJson({ changes });
  if (points) return;
  const newest = await client.call('GET /api/v1/entities/:urn/history', { urn, kind: 'point', limit: 1 });
  if (newest.changes.length > 0) note('Timeseries points are left out; --points lists them.');
}

function changeLines(change: LoggedChange, options: HistoryOptions): string[] {
  const { sequence, time, kind, changeType, aspectName, version } = change;
  const unknown = unknownOf(change);
  const what = kind === 'aspect' && changeType === 'UPSERT' ? `v${version}` : actionOf(change);
  return [
    [sequence, timeText(time), `${aspectName} ${what}`.trim(), authorOf(change)].join('  '),
    ...indented(unknown ? [UNKNOWN[unknown]] : differenceLines(change.diff ?? [])),
    ...indented(options.moments ? momentLines(change) : []),
  ];
}

function momentLines({ extents }: LoggedChange): string[] {
  const moments = Object.entries({
    'just before this change': extents?.request.before,
    'just before this run': extents?.run?.before,
    [extents?.run ? 'just after this run' : 'just after this change']: (extents?.run ?? extents?.request)?.after,
  });
  return moments.flatMap(([when, sequence]) => (sequence === undefined ? [] : `${when}: --as-of ${sequence}`));
}
