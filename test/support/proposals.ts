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
