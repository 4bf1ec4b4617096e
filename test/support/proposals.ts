import { mcp } from './server.js';

/** A `schemaMetadata` proposal from column names and their native types. */
export function schemaOf(urn: string, columns: Record<string, string>) {
  return mcp(urn, 'schemaMetadata', {
    schemaName: 'table',
    platform: 'urn:li:dataPlatform:postgres',
    version: 0,
    hash: '',
    platformSchema: { 'com.linkedin.schema.Schemaless': {} },
    fields: Object.entries(columns).map(([fieldPath, nativeDataType]) => ({
      fieldPath,
      nativeDataType,
      type: { type: { 'com.linkedin.schema.StringType': {} } },
    })),
  });
}

export const tagsOf = (urn: string, ...names: string[]) =>
  mcp(urn, 'globalTags', { tags: names.map((name) => ({ tag: `urn:li:tag:${name}` })) });

export const ownerOf = (urn: string, name: string) =>
  mcp(urn, 'ownership', { owners: [{ owner: `urn:li:corpuser:${name}`, type: 'TECHNICAL_OWNER' }] });

/** The dataset comes from `upstream`, and so does each of the named columns. */
export function upstreamOf(urn: string, upstream: string, ...columns: string[]) {
  return mcp(urn, 'upstreamLineage', {
    upstreams: [{ dataset: upstream, type: 'TRANSFORMED' }],
    fineGrainedLineages: columns.map((column) => ({
      upstreamType: 'FIELD_SET',
      upstreams: [`urn:li:schemaField:(${upstream},${column})`],
      downstreamType: 'FIELD',
      downstreams: [`urn:li:schemaField:(${urn},${column})`],
    })),
  });
}

/** An entry of `fineGrainedLineages` in which each of `count` columns comes from each of `count` others. */
export function allToAll(upstream: string, downstream: string, count: number) {
  const columnsOf = (urn: string) => Array.from({ length: count }, (_, at) => `urn:li:schemaField:(${urn},c${at})`);
  return {
    upstreamType: 'FIELD_SET',
    upstreams: columnsOf(upstream),
    downstreamType: 'FIELD_SET',
    downstreams: columnsOf(downstream),
  };
}
