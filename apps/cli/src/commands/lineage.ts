import { Option, type Command } from 'commander';
import { Failure } from '#base/errors';
import { counted } from '#base/plurals';
import type { LineageDirection } from '#core/catalog';
import { clientCommand, positiveNumber, wholeNumber, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { dot, edgesCsv, mermaid, tree } from '../lineage/formats.js';
import { impactCsv, impactJson, impactTables, impactTotal } from '../lineage/impact.js';
import { warnOfRunsUnderWay } from '../log/runs-under-way.js';
import { note, print, printJson } from '../terminal/print.js';

const FORMATS = { tree, csv: edgesCsv, mermaid, dot };

interface LineageOptions extends ConnectionOptions {
  readonly direction?: LineageDirection;
  readonly depth?: number;
  readonly limit?: number;
  readonly column?: string;
  readonly asOf?: string;
  readonly format: keyof typeof FORMATS;
  readonly impact?: boolean;
  readonly merge?: boolean;
}

export function registerLineage(program: Command): void {
  clientCommand(program, 'lineage <urn>', 'show what an entity comes from, or what comes from it')
    .addOption(new Option('--direction <way>', 'upstream unless --impact is given').choices(['upstream', 'downstream']))
    .option('--depth <hops>', 'the most hops (default: all)', wholeNumber)
    .option('--limit <count>', 'the most entities', positiveNumber)
    .option('--column <fieldPath>', 'follow one column of the dataset')
    .option('--as-of <moment>', 'as it was at a sequence or an ISO time')
    .addOption(new Option('--format <format>', 'how to print it').choices(Object.keys(FORMATS)).default('tree'))
    .option('--merge', "show an asset's names as one (default, but for --json and csv)")
    .option('--no-merge', 'show each name on its own')
    .option('--impact', 'list the affected assets and their owners')
    .action(withClient(run));
}

async function run(client: Client, options: LineageOptions, urn: string): Promise<void> {
  if (!options.json) await warnOfRunsUnderWay(client, options.asOf);
  return (options.impact ? printImpact : printLineage)(client, options, urn);
}

async function printLineage(client: Client, options: LineageOptions, urn: string): Promise<void> {
  const { json, format, depth, limit, asOf, column, direction = 'upstream' } = options;
  const merge = options.merge ?? !(json || format === 'csv');
  const lineage = await client.call('GET /api/v1/lineage/:urn', { urn, column, direction, depth, limit, asOf, merge });
  if (lineage.truncated) warnOfCut(counted(lineage.nodes.length, 'entity'));
  if (json) return printJson(lineage);
  await print(FORMATS[format](lineage, direction));
  if (format !== 'tree' || lineage.edges.length > 0 || lineage.truncated) return;
  if (column === undefined) note(`Nothing is known ${direction} of it.`);
  else note(`No column lineage is known ${direction} of it. --impact also lists the assets that state none.`);
}

async function printImpact(client: Client, options: LineageOptions, urn: string): Promise<void> {
  const { json, format, depth, limit, asOf, column, direction } = options;
  if (format === 'mermaid' || format === 'dot') {
    throw new Failure('invalid', `--impact is a list, which --format ${format} cannot show; use csv or --json`);
  }
  if (options.merge === false) throw new Failure('invalid', '--impact lists assets, so it cannot take --no-merge');
  const query = { urn, column, direction, depth, limit, asOf, displayNames: true };
  const impact = await client.call('GET /api/v1/impact/:urn', query);
  if (impact.truncated) warnOfCut(counted(impact.assets.length, 'asset'));
  if (impact.unknown) note(`warning: the catalog knows nothing of ${urn}; check its spelling with "cadastre search"`);
  if (json) return printJson(impactJson(impact));
  await print(format === 'csv' ? impactCsv(impact) : [...impactTables(impact), impactTotal(impact)]);
}

function warnOfCut(size: string): void {
  note(`warning: truncated at ${size}; raise --limit or lower --depth`);
}
