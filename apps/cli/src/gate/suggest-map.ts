import { groupBy } from '#base/multimap';
import { entityTypeOf, partsOf } from '#base/urn';
import type { Client } from '../client.js';
import type { ProposedChange } from './proposed-change.js';

const SAMPLES_PER_SCHEMA = 10;
const NAMESAKES = 200;

interface Dataset {
  readonly urn: string;
  readonly platform: string;
  readonly schema: readonly string[];
  readonly table: string;
  readonly environment: string;
}

/**
 * The `--map` rules that would turn new datasets into known ones. A schema counts if most of the files' datasets in it are new,
 * so that many unchanged sources do not hide a few models. One new table alone is a new table, unless it is most of the files.
 */
export async function suggestMaps(client: Client, change: ProposedChange): Promise<string[]> {
  const datasets = [...change.keys()].filter((urn) => entityTypeOf(urn) === 'dataset').map(datasetOf);
  const isNew = ({ urn }: Dataset): boolean => {
    const key = change.get(urn)?.get('datasetKey');
    return key !== undefined && key.before === undefined;
  };
  const areMostNew = 2 * datasets.filter(isNew).length > datasets.length;
  const rules = new Set<string>();
  for (const inSchema of groupBy(
    datasets,
    ({ schema, environment }) => `${environment} ${schema.join('.')}`,
  ).values()) {
    const created = inSchema.filter(isNew);
    if (2 * created.length <= inSchema.length) continue;
    if (!areMostNew && new Set(created.map(({ table }) => table)).size < 2) continue;
    const step = Math.ceil(created.length / SAMPLES_PER_SCHEMA);
    const sample = created.filter((_dataset, at) => at % step === 0);
    const votes: string[][] = [];
    for (const dataset of sample) {
      const known = (await namesakesOf(client, dataset)).filter(({ urn }) => !change.has(urn));
      votes.push(...known.map((other) => rulesBetween(dataset, other)).filter((each) => each.length > 0));
    }
    const [best = []] = [...groupBy(votes, String).values()].sort((a, b) => b.length - a.length);
    if (2 * best.length >= sample.length) for (const rule of best[0] ?? []) rules.add(rule);
  }
  return [...rules];
}

function datasetOf(urn: string): Dataset {
  const [platform = '', name = '', environment = ''] = partsOf(urn);
  const parts = name.split('.');
  return { urn, platform, schema: parts.slice(0, -1), table: parts.at(-1) ?? '', environment };
}

async function namesakesOf(client: Client, { platform, table }: Dataset): Promise<Dataset[]> {
  const q = `"${table.replace(/["“”]/g, ' ')}"`;
  const query = { q, type: ['dataset'], filter: [`platform:${platform}`], facets: ['none'], correct: false };
  const { results } = await client.call('GET /api/v1/search', { ...query, limit: NAMESAKES });
  return results.map(({ urn }) => datasetOf(urn)).filter((known) => known.table === table);
}

/** The shortest that turn the one name into the other. */
function rulesBetween(created: Dataset, known: Dataset): string[] {
  let [from, to] = [created.schema, known.schema];
  const isLong = (): boolean => from.length > 1 && to.length > 1;
  while (isLong() && from[0] === to[0]) [from, to] = [from.slice(1), to.slice(1)];
  while (isLong() && from.at(-1) === to.at(-1)) [from, to] = [from.slice(0, -1), to.slice(0, -1)];
  if ((from.length === 0) !== (to.length === 0)) return [];
  return [
    [from.join('.'), to.join('.')],
    [created.environment, known.environment],
  ].flatMap(([a, b]) => (a === b ? [] : `${a}=${b}`));
}
