import { Option, type Command } from 'commander';
import { Failure } from '#base/errors';
import { counted } from '#base/plurals';
import type { DeliveryFormat, ListedSubscription, SubscriptionFilter } from '#core/api';
import { clientCommand, repeatable, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { note, print, printJson } from '../terminal/print.js';
import { table } from '../terminal/table.js';
import { timeText } from '../terminal/words.js';

interface AddOptions
  extends
    ConnectionOptions,
    Pick<SubscriptionFilter, 'query' | 'owner' | 'breaking' | 'failedAssertions' | 'upstream'> {
  readonly url: string;
  readonly format: DeliveryFormat;
  readonly secret?: string;
  readonly urn?: string[];
  readonly type?: string[];
  readonly filter?: string[];
  readonly aspect?: string[];
}

export function registerSubscriptions(program: Command): void {
  const group = program.command('subscriptions').description('send changes to Slack, Teams or a webhook');
  clientCommand(group, 'list [name]', 'list subscriptions, or the recent deliveries of one', true).action(
    withClient(list),
  );
  clientCommand(group, 'add <name>', 'send the changes that match, from now on')
    .addOption(new Option('--url <url>', 'where to send them').env('CADASTRE_WEBHOOK_URL').makeOptionMandatory())
    .addOption(new Option('--format <format>', 'of the messages').choices(['json', 'slack', 'teams']).default('json'))
    .addOption(new Option('--secret <secret>', 'signs each delivery: whsec_ and base64').env('CADASTRE_WEBHOOK_SECRET'))
    .option('--urn <urn>', 'watch this asset (repeatable)', repeatable)
    .option('--query <text>', 'watch what this search finds')
    .option('--type <entityType>', 'watch only this entity type (repeatable)', repeatable)
    .option('--filter <field:value>', 'watch only what passes this search filter (repeatable)', repeatable)
    .option('--owner <urn>', 'watch what this user or group owns; a bare name is a user')
    .option('--upstream', 'also send the changes that reach the watched assets from above')
    .option('--breaking', 'send dropped or retyped columns and removed tables')
    .option('--failed-assertions', 'send failed assertions')
    .option('--aspect <name>', 'send the changes of this aspect (repeatable)', repeatable)
    .action(withClient(add));
  clientCommand(group, 'test <name>', 'send a test message now').action(withClient(test));
  clientCommand(group, 'replay <name>', 'drop what is waiting, and go on from another place in the log')
    .requiredOption('--after <moment>', 'a sequence or an ISO time')
    .action(withClient(replay));
  clientCommand(group, 'remove <name>', 'remove a subscription, and what it has not delivered').action(
    withClient(remove),
  );
}

async function add(client: Client, options: AddOptions, name: string): Promise<void> {
  const {
    url,
    format,
    secret,
    urn,
    type,
    filter: filters,
    aspect,
    query,
    breaking,
    failedAssertions,
    upstream,
  } = options;
  const owner = options.owner?.replace(/^(?!urn:)/, 'urn:li:corpuser:');
  const filter = {
    urns: urn,
    query,
    types: type,
    filters,
    owner,
    aspects: aspect,
    breaking,
    failedAssertions,
    upstream,
  };
  const added = await client.call('POST /api/v1/subscriptions', {}, { name, url, format, secret, filter });
  if (added.warning) note(`warning: ${added.warning}`);
  if (added.assets === 0) note('warning: no asset matches now; those that come to match will be watched');
  if (options.json) return printJson(added);
  const watched = added.assets === undefined ? 'every asset' : counted(added.assets, 'entity');
  await print(
    `Added ${name}, which watches ${watched} after sequence ${added.sequence}. Try it with "cadastre subscriptions test ${name}".`,
  );
}

async function list(client: Client, { json }: ConnectionOptions, name?: string): Promise<void> {
  if (name !== undefined) return show(client, name, json);
  const reply = await client.call('GET /api/v1/subscriptions', {});
  if (json) return printJson(reply);
  if (reply.subscriptions.length > 0) return print(linesOf(reply.subscriptions));
  await print(
    reply.enabled ? 'You have no subscriptions.' : 'The server calls no webhooks: start it with --webhook-allow HOST.',
  );
}

async function show(client: Client, name: string, json?: boolean): Promise<void> {
  const reply = await client.call('GET /api/v1/subscriptions/:name', { name });
  if (json) return printJson(reply);
  const rows = reply.deliveries.map(({ id, time, state, attempts, changes, firstSequence, sequence, error = '' }) => [
    id,
    timeText(time),
    state,
    attempts,
    changes,
    `${firstSequence}-${sequence}`,
    error,
  ]);
  const heads = ['DELIVERY', 'TIME', 'STATE', 'ATTEMPTS', 'CHANGES', 'SEQUENCES', 'LAST ERROR'];
  await print([...linesOf([reply]), '', ...(rows.length > 0 ? table([heads, ...rows]) : ['Nothing has matched yet.'])]);
}

function linesOf(subscriptions: readonly ListedSubscription[]): string[] {
  const rows = subscriptions.map(({ name, format, state, lag, waiting, filter }) => {
    const parts = Object.entries(filter).flatMap(([key, value]) =>
      typeof value === 'boolean' ? (value ? [key] : []) : [`${key}=${[value].flat().join(' ')}`],
    );
    return [name, format, state, lag, waiting, parts.join('; ') || 'everything'];
  });
  return [
    ...table([['NAME', 'FORMAT', 'STATE', 'LAG', 'WAITING', 'FILTER'], ...rows]),
    ...subscriptions.flatMap(({ name, lastError, lostThrough }) => [
      ...(lastError ? [`${name}: ${lastError}`] : []),
      ...(lostThrough
        ? [`${name}: a forced trim took changes up to sequence ${lostThrough} before they were delivered`]
        : []),
    ]),
  ];
}

async function test(client: Client, { json }: ConnectionOptions, name: string): Promise<void> {
  const reply = await client.call('POST /api/v1/subscriptions/:name/test', { name });
  if (json) await printJson(reply);
  if (!reply.delivered) throw new Failure('unavailable', `the test message did not arrive: ${reply.error}`);
  if (!json) await print('The receiver took the test message.');
}

async function replay(
  client: Client,
  { json, after }: ConnectionOptions & { after: string },
  name: string,
): Promise<void> {
  const reply = await client.call('POST /api/v1/subscriptions/:name/replay', { name, after });
  await (json
    ? printJson(reply)
    : print(`${name} goes on after ${after}, ${counted(reply.lag, 'change')} behind the head.`));
}

async function remove(client: Client, { json }: ConnectionOptions, name: string): Promise<void> {
  const reply = await client.call('DELETE /api/v1/subscriptions/:name', { name });
  await (json ? printJson(reply) : print(`Removed ${name}.`));
}
