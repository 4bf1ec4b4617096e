import type { Command } from 'commander';
import { counted } from '#base/plurals';
import { clientCommand, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { canAsk, confirm } from '../terminal/confirm.js';
import { print, printJson } from '../terminal/print.js';

interface PurgeOptions extends ConnectionOptions {
  readonly aspect?: string;
  readonly yes?: boolean;
}

interface TrimOptions extends ConnectionOptions {
  readonly before: string;
  readonly force?: boolean;
  readonly yes?: boolean;
}

export function registerPurge(program: Command): void {
  clientCommand(program, 'purge <urn>', 'delete an entity, and erase its values from history and every replica')
    .option('--aspect <name>', 'only this aspect')
    .option('-y, --yes', 'do not ask at a terminal')
    .action(withClient(purge));
}

export function registerTrim(program: Command): void {
  clientCommand(program, 'trim', 'drop superseded changes and old timeseries points; never a current value')
    .requiredOption('--before <moment>', 'a sequence or an ISO time')
    .option('--force', 'also drop what a subscriber, an export or a rebuild has not read yet')
    .option('-y, --yes', 'do not ask at a terminal')
    .action(withClient(trim));
}

async function purge(client: Client, { json, aspect, yes }: PurgeOptions, urn: string): Promise<void> {
  const subject = aspect === undefined ? urn : `${aspect} of ${urn}`;
  if (!yes && canAsk()) await confirm(`Erase ${subject} from all history? This cannot be undone.`);
  const report = await client.call('POST /api/v1/purge', {}, { urn, aspect });
  if (json) return printJson(report);
  const erased = `${counted(report.erased, 'value')} and ${counted(report.rejections, 'rejection')} erased`;
  await print([
    `Purged ${subject} at sequence ${report.sequence}: ${erased}`,
    'Copies in Kafka, backups and earlier exports remain.',
  ]);
}

async function trim(client: Client, { json, before, force, yes }: TrimOptions): Promise<void> {
  if (!yes && canAsk()) await confirm(`Drop the history before ${before}? This cannot be undone.`);
  const report = await client.call('POST /api/v1/trim', {}, { before, force });
  if (json) return printJson(report);
  const { removed, trimmedThrough, heldBy, passed = [] } = report;
  await print([
    `${counted(removed, 'change')} dropped; history is whole from sequence ${trimmedThrough}`,
    ...heldBy.map(({ name, sequence }) => `Held back by ${name}, at sequence ${sequence}`),
    ...(heldBy.length > 0 ? ['Trim again later, or pass them with --force.'] : []),
    ...passed.map(({ name, sequence }) => `Passed ${name}, which was at sequence ${sequence}`),
  ]);
}
