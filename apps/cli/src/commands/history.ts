import type { Command } from 'commander';
import { entityPath, type Client, type HistoryReply, type LoggedChange } from '#client';
import { clientCommand, positiveNumber, withClient, type ConnectionOptions } from '../client-command.js';
import { actionOf, authorOf, differenceLines, differencesOf } from '../log/change-lines.js';
import { print, printJson } from '../terminal/print.js';
import { indented, timeText } from '../terminal/words.js';

const PAGE_SIZE = 100;

interface HistoryOptions extends ConnectionOptions {
  readonly aspect?: string;
  readonly limit?: number;
}

export function registerHistory(program: Command): void {
  clientCommand(program, 'history <urn>', 'show who changed what in an entity, newest first')
    .option('--aspect <name>', 'only this aspect')
    .option('--limit <count>', 'the most changes (default: all)', positiveNumber)
    .action(withClient(run));
}

async function run(client: Client, { json, aspect, limit = Infinity }: HistoryOptions, urn: string): Promise<void> {
  const changes: LoggedChange[] = [];
  let cursor: string | undefined;
  let seen = 0;
  do {
    const query = { aspect, cursor, limit: Math.min(limit - seen, PAGE_SIZE) };
    const page = await client.get<HistoryReply>(`${entityPath(urn)}/history`, query);
    if (json) changes.push(...page.changes);
    else await print(page.changes.flatMap(changeLines));
    seen += page.changes.length;
    cursor = page.cursor;
  } while (cursor !== undefined && seen < limit);
  if (json) await printJson({ changes, cursor });
  else if (seen === 0) await print('No changes.');
}

function changeLines(change: LoggedChange): string[] {
  const { sequence, time, kind, changeType, aspectName, version } = change;
  const what = kind === 'aspect' && changeType === 'UPSERT' ? `v${version}` : actionOf(change);
  return [
    [sequence, timeText(time), `${aspectName} ${what}`.trim(), authorOf(change)].join('  '),
    ...indented(differenceLines(differencesOf(change))),
  ];
}
