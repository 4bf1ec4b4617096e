import type { JsonObject } from '#base/json';
import { formatUrn } from '#base/urn';
import type { Planner } from '#core/events';
import { columnUrn } from '#core/indexing';
import type { DatasetReport } from '../event/dataset-report.js';
import type { Measuring } from '../event/schema.js';
import { digestOf } from './state.js';

type Assertion = NonNullable<Measuring['dataQualityAssertions']>['assertions'][number];
type Metrics = NonNullable<Measuring['dataQualityMetrics']>;

const RESULTS = new Map<string | undefined, string>([
  ['pass', 'SUCCESS'],
  ['fail', 'FAILURE'],
  ['error', 'ERROR'],
]);

/** Each result is a point of its own, named by its content, so a repeat is the same point. */
export function stateQuality(
  planner: Planner,
  report: DatasetReport,
  { at, runId }: { at: number; runId: string },
): void {
  const pointOf = (value: JsonObject): JsonObject => ({
    timestampMillis: Math.floor(at),
    messageId: digestOf(value),
    ...value,
  });
  const { dataQualityAssertions, dataQualityMetrics } = report.measured;
  for (const assertion of dataQualityAssertions?.assertions ?? []) {
    const assertionUrn = declare(planner, report, assertion);
    const { success, status, expected, actual } = assertion;
    if (status?.toLowerCase() === 'skip') continue;
    const type = RESULTS.get(status?.toLowerCase()) ?? (success ? 'SUCCESS' : 'FAILURE');
    const result = {
      type,
      ...((expected ?? actual) !== undefined && { nativeResults: defined({ expected, actual }) }),
    };
    planner.put(
      assertionUrn,
      'assertionRunEvent',
      pointOf({ runId, asserteeUrn: report.urn, assertionUrn, status: 'COMPLETE', result }),
    );
  }
  const profile = dataQualityMetrics && profileOf(dataQualityMetrics, report.column);
  if (profile && Object.keys(profile).length > 0) planner.put(report.urn, 'datasetProfile', pointOf(profile));
}

function declare(planner: Planner, dataset: DatasetReport, { assertion, column: sent, name }: Assertion): string {
  const column = sent && dataset.column(sent);
  const urn = formatUrn('assertion', [digestOf([dataset.urn, assertion, column ?? '', name ?? ''])]);
  const info = {
    type: 'CUSTOM',
    customAssertion: { type: assertion, entity: dataset.urn, ...(column && { field: columnUrn(dataset.urn, column) }) },
    description: name || (column ? `${assertion} on ${column}` : assertion),
    source: { type: 'EXTERNAL' },
  };
  planner.put(urn, 'assertionInfo', { ...info, ...planner.read(urn, 'assertionInfo') }, info);
  return urn;
}

function profileOf({ rowCount, bytes, columnMetrics = {} }: Metrics, spell: (column: string) => string): JsonObject {
  const fieldProfiles = Object.entries(columnMetrics).map(([column, metrics]) => {
    const { nullCount, distinctCount, count, sum, min, max } = metrics;
    const quantiles = Object.entries(metrics.quantiles ?? {}).flatMap(([quantile, value]) =>
      value === undefined ? [] : [{ quantile, value: String(value) }],
    );
    return defined({
      fieldPath: spell(column),
      nullCount: countOf(nullCount),
      nullProportion: nullCount !== undefined && rowCount ? Math.min(1, nullCount / rowCount) : undefined,
      uniqueCount: countOf(distinctCount),
      min: min?.toString(),
      max: max?.toString(),
      mean: sum !== undefined && count ? String(sum / count) : undefined,
      quantiles: quantiles.length > 0 ? quantiles : undefined,
    });
  });
  return defined({
    rowCount: countOf(rowCount),
    sizeInBytes: countOf(bytes),
    fieldProfiles: fieldProfiles.length > 0 ? fieldProfiles : undefined,
  });
}

/** Producers send -1 for a count that they do not know. */
export function countOf(sent: number | undefined): number | undefined {
  return sent !== undefined && sent >= 0 && sent <= Number.MAX_SAFE_INTEGER ? Math.round(sent) : undefined;
}

export function defined(value: Partial<JsonObject>): JsonObject {
  return Object.fromEntries(Object.entries(value).filter(([, part]) => part !== undefined));
}
