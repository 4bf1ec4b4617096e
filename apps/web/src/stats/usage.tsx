import type { ReactNode } from 'react';
import { groupBy } from '#base/multimap';
import { scopeOf, seriesKeyOf, type Measured } from '#core/profile';
import type { Long, NamedPoint } from '../api/timeseries.js';
import { nameLabel } from '../profile/asset-names.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { Chart, samplesOf } from './chart.js';
import { lengthOf, periodAt, utcDay } from './figures.js';
import { TopQueries } from './top-queries.js';
import { TopUsers, type UserCount } from './top-users.js';

export const MAX_PERIODS = 200;

export interface UsagePoint extends Measured {
  readonly timestampMillis: Long;
  readonly totalSqlQueries?: Long;
  readonly queryCount?: Long;
  readonly executionsCount?: Long;
  readonly viewsCount?: Long;
  readonly uniqueUserCount?: Long;
  readonly userCounts?: readonly UserCount[];
  readonly topSqlQueries?: readonly string[];
}

interface UsageProps extends EntityProps {
  /** Oldest first. */
  readonly points: readonly NamedPoint<UsagePoint>[];
}

const MEASURES: Record<string, (point: UsagePoint) => Long | undefined> = {
  Queries: (point) => point.totalSqlQueries,
  Executions: (point) => point.queryCount ?? point.executionsCount,
  Views: (point) => point.viewsCount,
  Users: (point) => point.uniqueUserCount,
};

/** A month holds its days, and two names may report the same queries, so each series stands alone. */
export function Usage({ entity, points }: UsageProps): ReactNode {
  return [...groupBy(points, (point) => `${seriesKeyOf(point)} ${point.urn}`)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([key, own]) => <Series key={key} entity={entity} points={own} />);
}

function Series({ entity, points }: UsageProps): ReactNode {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return null;
  const period = last.eventGranularity;
  // Without a period, each point is a running total that holds the earlier ones.
  const added = period ? points : [last];
  const title = period ? `Usage per ${lengthOf(period)}` : 'Usage in total';
  const notes = [
    scopeOf(last) !== 'table' && `of a ${scopeOf(last)}`,
    added.length > 1 ? `${utcDay(first.time)} to ${utcDay(last.time)} UTC` : periodAt(last.time, period),
    points.length === MAX_PERIODS && `only the latest ${MAX_PERIODS}`,
    nameLabel(entity, last.urn),
  ];
  return (
    <section className="stack tight" aria-label={title}>
      <div className="row wrap">
        <h2 className="section-title">{title}</h2>
        <span className="muted small">{notes.filter(Boolean).join(' · ')}</span>
      </div>
      <div className="charts">
        {Object.entries(MEASURES).map(([measure, valueOf]) => (
          <Chart
            key={measure}
            title={measure}
            kind={period ? 'bars' : 'line'}
            samples={samplesOf(points, valueOf)}
            about={(time) => periodAt(time, period)}
          />
        ))}
      </div>
      <TopUsers counts={added.flatMap(({ userCounts = [] }) => userCounts)} />
      <TopQueries lists={added.map(({ topSqlQueries = [] }) => topSqlQueries)} />
    </section>
  );
}
