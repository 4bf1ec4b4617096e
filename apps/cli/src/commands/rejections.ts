import type { Command } from 'commander';
import type { ListedRejection, RejectionFilter } from '#core/api';
import { clientCommand, positiveNumber, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { print, printJson } from '../terminal/print.js';
import { indented, timeText } from '../terminal/words.js';

interface RejectionsOptions extends ConnectionOptions, RejectionFilter {
  readonly limit: number;
}

export function registerRejections(program: Command): void {
  clientCommand(program, 'rejections', 'list the rejected proposals whose senders were not told, newest first')
    .option('--run-id <id>', 'only this run')
    .option('--pipeline <name>', 'only this pipeline')
    .option('--platform <name>', 'only entities of this data platform')
    .option('--aspect <name>', 'only this aspect')
    .option('--find <text>', 'only those with this text in the URN or the reason')
    .option('--limit <count>', 'the most rejections', positiveNumber, 100)
    .action(withClient(run));
}

async function run(client: Client, options: RejectionsOptions): Promise<void> {
  const { json, limit, runId, pipeline, platform, aspect, find } = options;
  const filter = { runId, pipeline, platform, aspect, find };
  const rejections: ListedRejection[] = [];
  let cursor: string | undefined;
  for await (const page of client.pages('GET /api/v1/rejections', filter, limit, (page) => page.rejections)) {
    rejections.push(...page.rejections);
    cursor = page.cursor;
  }
  if (json) return printJson({ rejections, cursor });
  const none = Object.values(filter).some(Boolean) ? 'No rejection matches.' : 'No rejections.';
  await print(rejections.length > 0 ? rejections.flatMap(rejectionLines) : none);
  if (cursor !== undefined) await print('There are older ones; --limit shows more.');
}

function rejectionLines(rejection: ListedRejection): string[] {
  const { time, source, topic, partition, offset, urn, aspectName, reason, runId, pipeline, platform } = rejection;
  const origin = source === 'kafka' ? `${topic} partition ${partition} offset ${offset}` : 'async request';
  const named = Object.entries({ run: runId, pipeline, platform }).filter(([, value]) => value !== undefined);
  const facts = named.map((fact) => fact.join(' ')).join(', ');
  return [
    [timeText(time), origin, urn, aspectName].filter(Boolean).join('  '),
    ...indented([reason, facts].filter(Boolean)),
  ];
}
