import { Option, type Command } from 'commander';
import { counted } from '#base/plurals';
import { clientCommand, positiveNumber, wholeNumber, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { feedLine } from '../log/change-lines.js';
import { followFeed, readFeed, type FeedQuery } from '../log/feed.js';
import { entityLines, NetChanges, totalsLine } from '../log/net-changes.js';
import { print, printJson } from '../terminal/print.js';

const TAIL = 10;

interface ChangesOptions extends ConnectionOptions {
  readonly follow?: boolean;
  readonly after?: number;
  readonly limit?: number;
  readonly since?: string;
  readonly until?: string;
  readonly list?: boolean;
  readonly type?: string;
  readonly aspect?: string;
  readonly urn?: string;
  readonly runId?: string;
}

export function registerChanges(program: Command): void {
  clientCommand(program, 'changes', 'list or follow the log, or summarise what changed between two moments')
    .addOption(new Option('-f, --follow', `show the last ${TAIL} changes, then each new one`).conflicts('until'))
    .addOption(new Option('--after <sequence>', 'start after this change').argParser(wholeNumber).conflicts('since'))
    .option('--limit <count>', 'end a list after this many changes', positiveNumber)
    .option('--since <moment>', 'summarise from a sequence or an ISO time')
    .option('--until <moment>', 'summarise up to a sequence or an ISO time')
    .option('--list', 'list each change between those moments instead')
    .option('--type <entityType>', 'only this entity type')
    .option('--aspect <name>', 'only this aspect')
    .option('--urn <urn>', 'only this entity')
    .option('--run-id <id>', 'only this run')
    .action(withClient(run));
}

async function run(client: Client, options: ChangesOptions): Promise<void> {
  const { follow, since, until, list, type, aspect, urn, runId, json } = options;
  const query = { entityType: type, aspect, urn, runId, since, until };
  if ((since ?? until) !== undefined && !follow && !list) return summarise(client, query, options);
  const after = options.after ?? (follow && since === undefined ? await nearHead(client) : undefined);
  let left = options.limit ?? Infinity;
  for await (const change of (follow ? followFeed : readFeed)(client, query, after)) {
    await (json ? printJson(change, 'oneLine') : print(feedLine(change)));
    if (--left === 0) return;
  }
}

/** The first change that the feed gives is the oldest that a trim has left. */
async function nearHead(client: Client): Promise<number> {
  const { head, through } = await client.call('GET /api/v1/changes', { limit: 1 });
  return Math.max(head - TAIL, through - 1, 0);
}

async function summarise(client: Client, query: FeedQuery, { after, json }: ChangesOptions): Promise<void> {
  const net = new NetChanges();
  let changes = 0;
  for await (const change of readFeed(client, query, after)) {
    net.add(change);
    changes++;
  }
  const entities = net.entities();
  if (json) return printJson({ changes, points: net.points, entities });
  for (const entity of entities) await print(entityLines(entity));
  await print(`${counted(changes, 'change')}: ${totalsLine(entities, net.points)}`);
}
