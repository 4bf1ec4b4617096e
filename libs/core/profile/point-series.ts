/** How much of a table a timeseries point is about. */
export const POINT_SCOPES = ['table', 'partition', 'sample', 'query'] as const;
export type PointScope = (typeof POINT_SCOPES)[number];

/** The fields that every timeseries aspect has, to say what a point measures. */
export interface Measured {
  readonly partitionSpec?: { readonly type?: string; readonly partition?: string };
  readonly eventGranularity?: { readonly unit?: string; readonly multiple?: number };
}

/**
 * The model has no type for a sample: profilers send a `QUERY` whose partition reads `SAMPLE (sample rows 1000)`. And `type` is
 * deprecated, with `PARTITION` as its default, so the name `FULL_TABLE_SNAPSHOT` counts too.
 */
export function scopeOf({ partitionSpec }: Measured): PointScope {
  const { type, partition = '' } = partitionSpec ?? { type: 'FULL_TABLE' };
  if (/^SAMPLE\b/.test(partition)) return 'sample';
  if (type === 'QUERY') return 'query';
  return type === 'FULL_TABLE' || partition === 'FULL_TABLE_SNAPSHOT' ? 'table' : 'partition';
}

/** Only points with the same key can be compared or added: those of one scope that count over periods of one length. */
export function seriesKeyOf(point: Measured): string {
  const { unit = '', multiple = 1 } = point.eventGranularity ?? {};
  return `${scopeOf(point)} ${multiple} ${unit}`;
}

/** Sources send -1 for a count that they do not know, as Postgres does for a table that was never analysed. */
export function knownCount<Count extends number | bigint>(count: Count | undefined): Count | undefined {
  return count !== undefined && count >= 0 ? count : undefined;
}
