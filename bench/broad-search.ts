import assert from 'node:assert/strict';
import { Client } from '@opensearch-project/opensearch';
import { startOpenSearch } from '../scripts/services/opensearch.js';
import { urnOf, valuesOf } from './catalog.js';
import type { Found } from './found.js';
import type { Rig, Running } from './rig.js';
import { percentile, timeEach } from './timing.js';
import type { Figures } from './writes.js';

const WORD = 'customer';
const WARM_UP = 200;
const QUERIES = 50;
const DOCUMENTS_A_REQUEST = 2000;
const INDEX = 'baseline';
const TEXTS = { name: 10, description: 1, columns: 2, columnDescriptions: 1, tagNames: 1, team: 1 };
const FACETS = ['type', 'platform', 'origin', 'container', 'owners', 'tags', 'subTypes'];

/** A word that nearly every dataset has, with the default facets. Given a rig, a bare OpenSearch is asked in turn with the broker. */
export async function broadSearchTimes(broker: Running, datasets: number, rig: Rig | undefined): Promise<Figures> {
  const ours = (): Promise<Found & { facets: unknown[] }> => broker.call(`/api/v1/search?q=${WORD}`);
  const theirs = rig && (await baseline(rig, datasets));
  const { total, facets } = await ours();
  assert.ok(total > datasets / 2);
  assert.equal(facets.length, FACETS.length);
  if (theirs) assert.equal(await theirs(), total);

  const times = { ours: [] as number[], theirs: [] as number[] };
  for (let query = 0; query < WARM_UP + QUERIES; query++) {
    times.ours.push(...(await timeEach(1, ours)));
    if (theirs) times.theirs.push(...(await timeEach(1, theirs)));
  }
  return {
    broadSearchP50Ms: percentile(times.ours.slice(WARM_UP), 50),
    broadSearchP95Ms: percentile(times.ours.slice(WARM_UP), 95),
    ...(theirs && { openSearchP50Ms: percentile(times.theirs.slice(WARM_UP), 50) }),
  };
}

/** Fills one shard with a plain document for each dataset, and gives a query that answers the total. No Cadastre is in between. */
async function baseline(rig: Rig, datasets: number): Promise<() => Promise<number>> {
  const node = await startOpenSearch({ heapMb: 1024, optimized: true });
  rig.atEnd(() => node.stop());
  const client = new Client({ node: node.url });
  const properties = Object.fromEntries([
    ...Object.keys(TEXTS).map((name) => [name, { type: 'text', analyzer: 'simple' }] as const),
    ...FACETS.map((name) => [name, { type: 'keyword' }] as const),
  ]);
  await client.indices.create({
    index: INDEX,
    body: { settings: { number_of_replicas: 0 }, mappings: { properties } },
  });
  for (let first = 0; first < datasets; first += DOCUMENTS_A_REQUEST) {
    const numbers = Array.from({ length: Math.min(DOCUMENTS_A_REQUEST, datasets - first) }, (_, at) => first + at);
    const body = numbers.flatMap((dataset) => [{ index: { _id: urnOf(dataset) } }, documentOf(dataset)]);
    assert.equal((await client.bulk({ index: INDEX, body })).body.errors, false);
  }
  await client.indices.refresh({ index: INDEX });

  const body = {
    size: 20,
    track_total_hits: true,
    query: { multi_match: { query: WORD, fields: Object.entries(TEXTS).map(([name, boost]) => `${name}^${boost}`) } },
    aggs: Object.fromEntries(FACETS.map((field) => [field, { terms: { field, size: 20 } }])),
  };
  return async () => {
    const { total } = (await client.search({ index: INDEX, request_cache: false, body })).body.hits;
    return typeof total === 'object' ? total.value : NaN;
  };
}

function documentOf(dataset: number): Record<string, unknown> {
  const { datasetProperties, schemaMetadata, container, ownership, globalTags, subTypes } = valuesOf(dataset);
  const tags = globalTags.tags.map(({ tag }) => tag);
  return {
    name: datasetProperties.name,
    description: datasetProperties.description,
    columns: schemaMetadata.fields.map(({ fieldPath }) => fieldPath),
    columnDescriptions: schemaMetadata.fields.flatMap(({ description }) => description ?? []),
    tagNames: tags,
    team: datasetProperties.customProperties.team,
    type: 'dataset',
    platform: schemaMetadata.platform,
    origin: 'PROD',
    container: container.container,
    owners: ownership.owners.map(({ owner }) => owner),
    tags,
    subTypes: subTypes.typeNames,
  };
}
