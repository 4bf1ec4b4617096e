import type { Command } from 'commander';
import { counted } from '#base/plurals';
import type { TwinDecision, TwinsPage } from '#core/api';
import { clientCommand, positiveNumber, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { print, printJson } from '../terminal/print.js';
import { indented } from '../terminal/words.js';

interface ListOptions extends ConnectionOptions {
  readonly limit: number;
  readonly all?: boolean;
}

export function registerTwins(program: Command): void {
  const twins = program.command('twins').description('find, join and split the names of one asset');
  clientCommand(twins, 'list', 'list the datasets whose names differ only in case or quoting', true)
    .option('--limit <count>', 'the most pairs', positiveNumber, 100)
    .option('--all', 'every pair')
    .action(withClient(list));
  clientCommand(twins, 'join <urn> <other>', 'make two datasets one asset').action(withClient(deciding('join')));
  clientCommand(twins, 'split <urn> <other>', 'keep two datasets apart, whatever links them').action(
    withClient(deciding('split')),
  );
}

async function list(client: Client, { json, limit, all }: ListOptions): Promise<void> {
  const pages: TwinsPage[] = [];
  for await (const page of client.pages('GET /api/v1/twins', {}, all ? Infinity : limit, ({ twins }) => twins))
    pages.push(page);
  const [twins, cursor] = [pages.flatMap((page) => page.twins), pages.at(-1)?.cursor];
  if (json) return printJson({ twins, cursor });
  if (twins.length === 0) return print('No undecided names differ only in case or quoting.');
  const count = counted(twins.length, 'pair');
  await print([
    ...twins.flatMap(({ names }) => [...names.map(({ urn, stored }) => (stored ? urn : `${urn}  (not ingested)`)), '']),
    `${cursor ? `The first ${count}; --limit or --all shows more` : count}. Decide each with "cadastre twins join A B" or "cadastre twins split A B".`,
  ]);
}

function deciding(decision: TwinDecision['decision']) {
  return async (client: Client, { json }: ConnectionOptions, urn: string, other: string): Promise<void> => {
    const reply = await client.call('POST /api/v1/twins', {}, { decision, names: [urn, other] });
    if (json) return printJson(reply);
    const [done, result] = decision === 'join' ? ['Joined', 'one asset'] : ['Split', 'separate assets'];
    const between = reply.decided.slice(1).map(([name]) => name);
    await print([
      reply.changed ? `${done}: the two are ${result}.` : `Already decided: the two are ${result}.`,
      ...(between.length > 0 ? [`For that, ${other} was also split from:`, ...indented(between)] : []),
    ]);
  };
}
