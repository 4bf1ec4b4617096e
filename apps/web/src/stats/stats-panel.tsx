import { ChartLine } from 'lucide-react';
import type { ReactNode } from 'react';
import { entityTypeOf } from '#base/urn';
import { usePointsOfNames } from '../api/timeseries.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { Empty, Loaded } from '../ui/states.js';
import { LastUpdate, MAX_OPERATIONS, type Operation } from './last-update.js';
import { MAX_PROFILES, Profiles, type Profile } from './profiles.js';
import { MAX_PERIODS, Usage, type UsagePoint } from './usage.js';

export default function StatsPanel({ entity }: EntityProps): ReactNode {
  const { urn, entityType, names = [urn], twins = [] } = entity;
  const alike = names.filter((name) => entityTypeOf(name) === entityType);
  const hasAllNames = twins.every((twin) => names.includes(twin.urn));
  const datasets = entityType === 'dataset' ? alike : [];
  const operations = usePointsOfNames<Operation>(datasets, 'operation', { limit: MAX_OPERATIONS });
  const profiles = usePointsOfNames<Profile>(datasets, 'datasetProfile', { limit: MAX_PROFILES, perSeries: true });
  const usage = usePointsOfNames<UsagePoint>(alike, `${entityType}UsageStatistics`, {
    limit: MAX_PERIODS,
    perSeries: true,
  });
  return (
    <>
      <Loaded query={operations}>{(points) => <LastUpdate entity={entity} operations={points} />}</Loaded>
      <Loaded query={profiles}>{(points) => <Profiles entity={entity} profiles={points} />}</Loaded>
      <Loaded query={usage}>{(points) => <Usage entity={entity} points={points} />}</Loaded>
      {profiles.data?.length === 0 && usage.data?.length === 0 && (
        <Empty icon={ChartLine} title="No statistics yet">
          {hasAllNames && <p>Switch on profiling or usage in the connector's recipe to see them here.</p>}
        </Empty>
      )}
    </>
  );
}
