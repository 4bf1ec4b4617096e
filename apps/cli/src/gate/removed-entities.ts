import { didYouMean, Failure, quote, unlessFailure } from '#base/errors';
import { entityTypeOf } from '#base/urn';
import { nameLinks } from '#core/indexing';
import type { Client } from '../client.js';
import type { Lookups } from './lookups.js';
import type { ProposedChange } from './proposed-change.js';
import type { Remarks } from './report.js';

/** Those whose removal breaks a reader, and the readers that a pipeline may remove with them. */
const TYPES = ['dataset', 'druidTable', 'dataJob', 'chart', 'dashboard'];
/** A pipeline writes these of tables that others describe, or the server adds them to its first write. */
const INCIDENTAL = ['upstreamLineage', 'siblings', 'datasetKey', 'browsePathsV2', 'dataPlatformInstance'];

/** What the pipeline has stated and the files lack. */
export async function removedFromPipeline(
  pipeline: string,
  change: ProposedChange,
  lookups: Lookups,
  remarks: Remarks,
): Promise<string[]> {
  if (pipeline.trim() === '') throw new Failure('invalid', '--pipeline: the name is empty');
  const stated = await statedBy(lookups.client, pipeline);
  const described = [...change].flatMap(([urn, aspects]) => (aspects.get('schemaMetadata')?.before ? urn : []));
  if (stated.size === 0) {
    const names = await pipelinesOf(lookups.client, described[0] ?? [...change.keys()][0]);
    const known =
      names.length > 0 ? ` The files' entities come from ${names.map((name) => quote(name)).join(', ')}.` : '';
    throw new Failure(
      'invalid',
      `--pipeline: the catalog has no asset from ${quote(pipeline)}.${didYouMean(pipeline, names) || known}`,
    );
  }
  for (const urn of described.filter((each) => !stated.has(each)))
    remarks.warn('Another source last changed this dataset, so the removal of one like it would be missed', urn);

  const isDescribed = (urn: string): boolean => stated.get(urn)?.some((name) => !INCIDENTAL.includes(name)) ?? false;
  const sources = sourcesIn(change);
  const removed: string[] = [];
  for (const urn of stated.keys()) {
    if (change.has(urn) || sources.has(urn)) continue;
    // Of the table that a model builds, dbt states only the lineage. That outlives a model which was removed earlier.
    if (isDescribed(urn) || (await lookups.asset(urn)).names.some(isDescribed)) removed.push(urn);
  }
  return removed;
}

async function statedBy(client: Client, name: string): Promise<Map<string, readonly string[]>> {
  const stated = new Map<string, readonly string[]>();
  for (const entityType of TYPES) {
    const route = 'GET /api/v1/pipelines/:name/entities';
    for await (const page of client.pages(route, { name, entityType }, Infinity, ({ entities }) => entities))
      for (const { urn, aspects } of page.entities) stated.set(urn, aspects);
  }
  return stated;
}

/** The tables that the files' dbt sources stand for. */
function sourcesIn(change: ProposedChange): Set<string> {
  const links = [...change].flatMap(([urn, aspects]) =>
    entityTypeOf(urn) === 'dataset'
      ? nameLinks(urn, 'upstreamLineage', aspects.get('upstreamLineage')?.after ?? {})
      : [],
  );
  return new Set(links.flatMap(({ kind, other }) => (kind === 'source' ? other : [])));
}

async function pipelinesOf(client: Client, urn: string | undefined): Promise<string[]> {
  if (urn === undefined) return [];
  const entity = await unlessFailure('notFound', client.call('GET /api/v1/entities/:urn', { urn, sources: true }));
  const statements = Object.values(entity?.sources ?? {}).flatMap((items) => items.flatMap(({ statedBy }) => statedBy));
  return [...new Set(statements.flatMap(({ kind, name }) => (kind === 'pipeline' ? name : [])))];
}
