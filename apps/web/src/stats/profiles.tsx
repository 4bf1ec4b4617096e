import { useState, type ReactNode } from 'react';
import { groupBy } from '#base/multimap';
import { knownCount, POINT_SCOPES, scopeOf, type Measured, type PointScope } from '#core/profile';
import type { Long, NamedPoint } from '../api/timeseries.js';
import { nameLabel } from '../profile/asset-names.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { Chart, samplesOf } from './chart.js';
import { ColumnFigures, type FieldProfile } from './column-figures.js';
import { formatBytes, formatCount, scopeLabel, utcTime } from './figures.js';

export const MAX_PROFILES = 90;

export interface Profile extends Measured {
  readonly timestampMillis: Long;
  readonly rowCount?: Long;
  readonly columnCount?: Long;
  readonly sizeInBytes?: Long;
  readonly fieldProfiles?: readonly FieldProfile[];
}

interface ProfilesProps extends EntityProps {
  /** Oldest first. */
  readonly profiles: readonly NamedPoint<Profile>[];
}

const TITLES: Record<PointScope, string> = {
  table: 'Profile of the whole table',
  partition: 'Profile of a partition',
  sample: 'Profile of a sample',
  query: 'Profile of a query',
};

/** Each scope has a section of its own, and only the whole table has charts, so that no part is taken for the whole. */
export function Profiles({ entity, profiles }: ProfilesProps): ReactNode {
  const byScope = groupBy(profiles, scopeOf);
  return POINT_SCOPES.map((scope) => {
    const own = byScope.get(scope);
    return (
      own && (
        <section key={scope} className="stack tight" aria-label={TITLES[scope]}>
          <h2 className="section-title">{TITLES[scope]}</h2>
          {scope === 'table' && <TableCharts entity={entity} profiles={own} />}
          <OneProfile entity={entity} profiles={own} />
        </section>
      )
    );
  });
}

/** Two sources count differently, so their figures on one line would draw a saw. */
function TableCharts({ entity, profiles }: ProfilesProps): ReactNode {
  return (
    <div className="charts">
      {[...groupBy(profiles, ({ urn }) => urn)].flatMap(([urn, own]) => {
        const about = (time: number): string =>
          ['Whole table', utcTime(time), nameLabel(entity, urn)].filter(Boolean).join(' · ');
        const [rows, sizes] = [samplesOf(own, (it) => it.rowCount), samplesOf(own, (it) => it.sizeInBytes)];
        return [
          <Chart key={`rows ${urn}`} title="Rows" kind="line" samples={rows} about={about} />,
          <Chart key={`size ${urn}`} title="Size" kind="line" samples={sizes} about={about} format={formatBytes} />,
        ];
      })}
    </div>
  );
}

/** At first the latest that has figures of columns: many sources count rows more often than they profile columns. */
function OneProfile({ entity, profiles }: ProfilesProps): ReactNode {
  const [chosen, choose] = useState<NamedPoint<Profile>>();
  const shown =
    profiles.find((profile) => profile === chosen) ??
    profiles.findLast(({ fieldProfiles }) => fieldProfiles?.length) ??
    profiles.at(-1);
  if (!shown) return null;
  const labelOf = (profile: NamedPoint<Profile>): string =>
    [scopeLabel(profile), utcTime(profile.time), nameLabel(entity, profile.urn)].filter(Boolean).join(' · ');
  return (
    <>
      <div className="row wrap">
        {profiles.length === 1 ? (
          <span className="strong">{labelOf(shown)}</span>
        ) : (
          <select
            className="profile-choice"
            aria-label="Profile"
            value={profiles.indexOf(shown)}
            onChange={({ target }) => choose(profiles[Number(target.value)])}
          >
            {profiles
              .map((profile, at) => (
                <option key={at} value={at}>
                  {labelOf(profile)}
                </option>
              ))
              .reverse()}
          </select>
        )}
        <span className="muted">{sizesOf(shown)}</span>
        {profiles.length >= MAX_PROFILES && <span className="muted small">Only the latest are listed.</span>}
      </div>
      {shown.fieldProfiles?.[0] && <ColumnFigures label={labelOf(shown)} fields={shown.fieldProfiles} />}
    </>
  );
}

function sizesOf({ rowCount, columnCount, sizeInBytes }: Profile): string {
  const bytes = knownCount(sizeInBytes);
  return [
    rowCount !== undefined && `Rows: ${formatCount(rowCount)}`,
    columnCount !== undefined && `Columns: ${formatCount(columnCount)}`,
    bytes !== undefined && `Size: ${formatBytes(Number(bytes))}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
