import { Option, type Command } from 'commander';
import { Failure } from '#base/errors';
import { encodeUrnPart, formatUrn } from '#base/urn';
import type { LineageReply } from '#core/api';
import type { LineageDirection } from '#core/catalog';
import { clientCommand, positiveNumber, wholeNumber, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { csv, dot, edgesCsv, mermaid, tree } from '../lineage/formats.js';
import { impactOf, impactTable } from '../lineage/impact.js';
import { note, print, printJson } from '../terminal/print.js';
import { counted } from '../terminal/words.js';

const FORMATS = { tree, csv: edgesCsv, mermaid, dot };

interface LineageOptions extends ConnectionOptions {
  readonly direction?: LineageDirection;
  readonly depth?: number;
  readonly limit?: number;
  readonly column?: string;
  readonly asOf?: string;
  readonly format: keyof typeof FORMATS;
  readonly impact?: boolean;
}

export function registerLineage(program: Command): void {
  clientCommand(program, 'lineage <urn>', 'show what an entity comes from, or what comes from it')
    .addOption(new Option('--direction <way>', 'upstream unless --impact is given').choices(['upstream', 'downstream']))
    .option('--depth <hops>', 'the most hops (default: all)', wholeNumber)
    .option('--limit <count>', 'the most entities', positiveNumber)
    .option('--column <fieldPath>', 'follow one column of the dataset')
    .option('--as-of <moment>', 'as it was at a sequence or an ISO time')
    .addOption(new Option('--format <format>', 'how to print it').choices(Object.keys(FORMATS)).default('tree'))
    .option('--impact', 'list the affected assets and their owners')
    .action(withClient(run));
}

async function run(client: Client, options: LineageOptions, entity: string): Promise<void> {
  const { impact, format, depth, limit, asOf, column, direction = impact ? 'downstream' : 'upstream' } = options;
  if (impact && (format === 'mermaid' || format === 'dot')) {
    throw new Failure('invalid', `--impact is a list, which --format ${format} cannot show; use csv or --json`);
  }
  const urn = column === undefined ? entity : formatUrn('schemaField', [entity, encodeUrnPart(column)]);
  const lineage = await client.call('GET /api/v1/lineage/:urn', { urn, direction, depth, limit, asOf });
  if (lineage.truncated)
    note(
      `warning: truncated at ${counted(lineage.nodes.length, 'entity', 'entities')}; raise --limit or lower --depth`,
    );
  if (impact) return printImpact(client, options, lineage);
  if (options.json) return printJson(lineage);
  await print(FORMATS[format](lineage, direction));
  if (format === 'tree' && lineage.edges.length === 0 && !lineage.truncated)
    note(`Nothing is known ${direction} of it.`);
}

async function printImpact(
  client: Client,
  { json, format, asOf }: LineageOptions,
  lineage: LineageReply,
): Promise<void> {
  const affected = await impactOf(client, lineage, asOf);
  if (json) return printJson({ affected, truncated: lineage.truncated });
  if (format === 'csv') {
    const rows = affected.map(({ urn, entityType, distance, owners }) => [urn, entityType, distance, owners.join(' ')]);
    return print(csv([['urn', 'entityType', 'distance', 'owners'], ...rows]));
  }
  const owners = new Set(affected.flatMap((asset) => asset.owners));
  const total = `${counted(affected.length, 'asset')} affected, ${counted(owners.size, 'owner')}`;
  await print([...(affected.length > 0 ? impactTable(affected) : []), total]);
}
