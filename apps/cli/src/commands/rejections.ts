import type { Command } from 'commander';
import type { ListedRejection } from '#core/api';
import { clientCommand, positiveNumber, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { print, printJson } from '../terminal/print.js';
import { timeText } from '../terminal/words.js';

interface RejectionsOptions extends ConnectionOptions {
  readonly limit: number;
}

export function registerRejections(program: Command): void {
  clientCommand(program, 'rejections', 'list the rejected proposals whose senders were not told, newest first')
    .option('--limit <count>', 'the most rejections', positiveNumber, 100)
    .action(withClient(run));
}

async function run(client: Client, { json, limit }: RejectionsOptions): Promise<void> {
  const rejections: ListedRejection[] = [];
  let cursor: string | undefined;
  for await (const page of client.pages('GET /api/v1/rejections', {}, limit, (page) => page.rejections)) {
    rejections.push(...page.rejections);
    cursor = page.cursor;
  }
  if (json) return printJson({ rejections, cursor });
  await print(rejections.length > 0 ? rejections.flatMap(rejectionLines) : 'No rejections.');
  if (cursor !== undefined) await print('There are older ones; --limit shows more.');
}

function rejectionLines({
  time,
  source,
  topic,
  partition,
  offset,
  urn,
  aspectName,
  reason,
}: ListedRejection): string[] {
  const origin = source === 'kafka' ? `${topic} partition ${partition} offset ${offset}` : 'async request';
  return [[timeText(time), origin, urn, aspectName].filter(Boolean).join('  '), `  ${reason}`];
}
