import type { Command } from 'commander';
import type { LoggedChange } from '#core/api';
import { clientCommand, positiveNumber, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { actionOf, authorOf, differenceLines } from '../log/change-lines.js';
import { print, printJson } from '../terminal/print.js';
import { indented, timeText } from '../terminal/words.js';

const ERASED = { purged: '(the value was purged)', trimmed: '(the value before it was trimmed)' };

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
  const pages = client.pages('GET /api/v1/entities/:urn/history', { urn, aspect }, limit, (page) => page.changes);
  const changes: LoggedChange[] = [];
  for await (const page of pages) {
    if (json) changes.push(...page.changes);
    else await print(page.changes.length > 0 ? page.changes.flatMap(changeLines) : 'No changes.');
  }
  if (json) await printJson({ changes });
}

function changeLines(change: LoggedChange): string[] {
  const { sequence, time, kind, changeType, aspectName, version, erased } = change;
  const what = kind === 'aspect' && changeType === 'UPSERT' ? `v${version}` : actionOf(change);
  return [
    [sequence, timeText(time), `${aspectName} ${what}`.trim(), authorOf(change)].join('  '),
    ...indented(erased ? [ERASED[erased]] : differenceLines(change.diff ?? [])),
  ];
}
