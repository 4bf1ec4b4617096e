import { ChartLine } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePoints, type Long } from '../api/timeseries.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { plainPath } from '../ui/names.js';
import { Empty, Loaded } from '../ui/states.js';
import { TableHead } from '../ui/table-head.js';
import { Chart, type Sample } from './chart.js';
import { TopUsers, type UserCount } from './top-users.js';

type Measure =
  'rowCount' | 'sizeInBytes' | 'totalSqlQueries' | 'uniqueUserCount' | 'viewsCount' | 'queryCount' | 'executionsCount';

interface FieldProfile {
  readonly fieldPath: string;
  readonly uniqueCount?: Long;
  readonly nullCount?: Long;
  readonly min?: string;
  readonly max?: string;
  readonly mean?: string;
}

interface Point extends Partial<Record<Measure, Long>> {
  readonly timestampMillis: Long;
  readonly partitionSpec?: { readonly type?: string; readonly partition?: string };
  readonly userCounts?: readonly UserCount[];
  readonly fieldProfiles?: readonly FieldProfile[];
}

const NO_STATS = (
  <Empty icon={ChartLine} title="No statistics yet">
    <p>Switch on profiling or usage in the connector's recipe to see them here.</p>
  </Empty>
);

function samplesOf(points: readonly Point[], measure: Measure): Sample[] {
  return points.flatMap((point) =>
    point[measure] === undefined ? [] : { time: Number(point.timestampMillis), value: Number(point[measure]) },
  );
}

function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 5);
  return `${(bytes / 1000 ** power).toLocaleString(undefined, { maximumFractionDigits: 1 })} ${['B', 'kB', 'MB', 'GB', 'TB', 'PB'][power]}`;
}

/** A mean is stored as text, often with sixteen digits. */
function rounded(figure: string | undefined): string | undefined {
  const number = Number(figure);
  if (!figure || !Number.isFinite(number)) return figure;
  return number.toLocaleString(
    undefined,
    Math.abs(number) < 1000 ? { maximumSignificantDigits: 6 } : { maximumFractionDigits: 2 },
  );
}

export default function StatsPanel({ entity: { urn, entityType } }: EntityProps): ReactNode {
  const usage = usePoints<Point>(urn, `${entityType}UsageStatistics`);
  return (
    <Loaded query={usage}>
      {(used) =>
        entityType === 'dataset' ? <DatasetStats urn={urn} usage={used} /> : <Stats profiles={[]} usage={used} />
      }
    </Loaded>
  );
}

function DatasetStats({ urn, usage }: { urn: string; usage: readonly Point[] }): ReactNode {
  return (
    <Loaded query={usePoints<Point>(urn, 'datasetProfile', 90)}>
      {(profiles) => <Stats profiles={profiles} usage={usage} />}
    </Loaded>
  );
}

function Stats({ profiles, usage }: { profiles: readonly Point[]; usage: readonly Point[] }): ReactNode {
  if (profiles.length + usage.length === 0) return NO_STATS;
  // Mixing the rows of single partitions with those of the table would draw a saw.
  const ofTable = profiles.filter(({ partitionSpec }) => partitionSpec?.type !== 'PARTITION');
  const sizes = ofTable.length > 0 ? ofTable : profiles;
  const fields = profiles.findLast(({ fieldProfiles }) => fieldProfiles?.length)?.fieldProfiles;
  return (
    <>
      <div className="charts">
        <Chart
          title={sizes === ofTable ? 'Rows' : 'Rows in a partition'}
          kind="line"
          samples={samplesOf(sizes, 'rowCount')}
        />
        <Chart title="Size" kind="line" samples={samplesOf(sizes, 'sizeInBytes')} format={formatBytes} />
        <Chart title="Queries" kind="bars" samples={samplesOf(usage, 'totalSqlQueries')} />
        <Chart
          title="Executions"
          kind="bars"
          samples={[...samplesOf(usage, 'queryCount'), ...samplesOf(usage, 'executionsCount')]}
        />
        <Chart title="Views" kind="bars" samples={samplesOf(usage, 'viewsCount')} />
        <Chart title="Users" kind="bars" samples={samplesOf(usage, 'uniqueUserCount')} />
      </div>
      <TopUsers counts={usage.flatMap(({ userCounts = [] }) => userCounts)} />
      {fields && <FieldProfiles fields={fields} />}
    </>
  );
}

function FieldProfiles({ fields }: { fields: readonly FieldProfile[] }): ReactNode {
  return (
    <div className="panel">
      <table className="figures">
        <TableHead headings={['Column', 'Distinct', 'Nulls', 'Least', 'Mean', 'Greatest']} />
        <tbody>
          {fields.map(({ fieldPath, uniqueCount, nullCount, min, mean, max }, at) => (
            <tr key={at}>
              <td className="strong">{plainPath(fieldPath)}</td>
              {[uniqueCount?.toLocaleString(), nullCount?.toLocaleString(), min, rounded(mean), max].map(
                (figure, column) => (
                  <td key={column}>{figure ?? <span className="muted">–</span>}</td>
                ),
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
