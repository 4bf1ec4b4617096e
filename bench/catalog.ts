/** A seeded catalog shaped like connector output. Each dataset depends on its number alone, so a larger catalog extends a smaller one. */

export interface Aspect {
  readonly urn: string;
  readonly aspectName: string;
  readonly value: string;
}

export const ASPECTS_A_DATASET = 10;
/** Lineage stays inside a family, so a walk gives as many nodes at any size. */
export const FAMILY = 40;
/** Dataset 0 is a hub: the first dataset of each family below this number reads from it. */
export const HUB_REACH = 10_000;

const PLATFORMS = ['snowflake', 'postgres', 'bigquery', 'kafka', 'dbt'];
const WORDS =
  'order customer invoice payment refund session device campaign product stock shipment account ledger region'.split(
    ' ',
  );
const STAMP = { time: 0, actor: 'urn:li:corpuser:unknown' };

/** mulberry32. */
export function seeded(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % below;
  };
}

const familyOf = (dataset: number): number => Math.floor(dataset / FAMILY);
const platformOf = (dataset: number): string =>
  `urn:li:dataPlatform:${PLATFORMS[familyOf(dataset) % PLATFORMS.length]}`;

/** A word that only this dataset's name holds. */
export function markOf(dataset: number): string {
  return `zq${[...String(dataset).padStart(7, '0')].map((digit) => 'bcdfghjklm'[Number(digit)]).join('')}`;
}

const tableOf = (dataset: number): string => `${WORDS[dataset % WORDS.length]}_${markOf(dataset)}`;

export function urnOf(dataset: number): string {
  return `urn:li:dataset:(${platformOf(dataset)},warehouse.area${familyOf(dataset)}.${tableOf(dataset)},PROD)`;
}

function upstreamsOf(dataset: number): number[] {
  const place = dataset % FAMILY;
  if (place === 0) return dataset > 0 && dataset < HUB_REACH ? [0] : [];
  return [...new Set([Math.floor((place - 1) / 3), Math.floor((place - 1) / 4)])].map(
    (parent) => dataset - place + parent,
  );
}

interface Column {
  readonly fieldPath: string;
  readonly description: string | undefined;
  readonly [other: string]: unknown;
}

type Holding<Fields> = Fields & Record<string, unknown>;

/** By aspect. The fields that a search document is made from are named. */
export interface Values extends Record<string, object> {
  readonly datasetProperties: Holding<{ name: string; description: string; customProperties: { team: string } }>;
  readonly schemaMetadata: Holding<{ platform: string; fields: Column[] }>;
  readonly subTypes: { typeNames: string[] };
  readonly container: { container: string };
  readonly ownership: Holding<{ owners: Holding<{ owner: string }>[] }>;
  readonly globalTags: { tags: { tag: string }[] };
}

export function valuesOf(dataset: number): Values {
  const random = seeded(dataset);
  const words = (count: number, separator: string): string =>
    Array.from({ length: count }, () => WORDS[random(WORDS.length)]).join(separator);
  const container = `urn:li:container:${familyOf(dataset).toString(16).padStart(32, '0')}`;
  const field = (_: unknown, at: number): Column => ({
    fieldPath: `${words(2, '_')}_${at}`,
    nullable: at > 0,
    description: at % 4 === 0 ? `The ${words(4, ' ')}` : undefined,
    type: { type: { 'com.linkedin.schema.StringType': {} } },
    nativeDataType: 'VARCHAR(255)',
    recursive: false,
    isPartOfKey: at === 0,
  });
  const fields = Array.from({ length: dataset % 100 === 99 ? 300 : 6 + random(20) }, field);
  const platformSchema = { 'com.linkedin.schema.MySqlDDL': { tableSchema: '' } };
  return {
    status: { removed: false },
    datasetProperties: {
      name: tableOf(dataset),
      description: `Each ${words(8, ' ')}`,
      customProperties: { team: words(1, '') },
      tags: [],
    },
    schemaMetadata: {
      schemaName: tableOf(dataset),
      platform: platformOf(dataset),
      version: 0,
      hash: '',
      platformSchema,
      fields,
    },
    subTypes: { typeNames: [random(5) === 0 ? 'View' : 'Table'] },
    container: { container },
    dataPlatformInstance: { platform: platformOf(dataset) },
    browsePathsV2: { path: [{ id: container, urn: container }] },
    ownership: { owners: [{ owner: `urn:li:corpuser:user${random(200)}`, type: 'DATAOWNER' }], lastModified: STAMP },
    globalTags: { tags: [{ tag: `urn:li:tag:${words(1, '')}` }] },
    upstreamLineage: {
      upstreams: upstreamsOf(dataset).map((upstream) => ({
        dataset: urnOf(upstream),
        type: 'TRANSFORMED',
        auditStamp: STAMP,
      })),
    },
  };
}

/** The first `count` aspects, in groups. */
export function* aspects(count: number, groupSize: number): Generator<Aspect[]> {
  const pending: Aspect[] = [];
  for (let dataset = 0; dataset < count / ASPECTS_A_DATASET; dataset++) {
    const urn = urnOf(dataset);
    for (const [aspectName, value] of Object.entries(valuesOf(dataset)))
      pending.push({ urn, aspectName, value: JSON.stringify(value) });
    while (pending.length >= groupSize) yield pending.splice(0, groupSize);
  }
  if (pending.length > 0) yield pending;
}

export const SYSTEM_METADATA = {
  lastObserved: 1_700_000_000_000,
  runId: 'bench-2026_01_01-00_00_00',
  lastRunId: 'no-run-id-provided',
};

/** As DataHub's client sends it. */
export function mcpOf({ urn, aspectName, value }: Aspect): object {
  const aspect = { value, contentType: 'application/json' };
  return {
    entityType: 'dataset',
    entityUrn: urn,
    changeType: 'UPSERT',
    aspectName,
    aspect,
    systemMetadata: SYSTEM_METADATA,
  };
}
