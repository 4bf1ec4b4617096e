import type { ReactNode } from 'react';
import { useAsOf } from '../address.js';
import { useLastWrite, type JobRunFacts } from '../api/job-runs.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { RunError, useRunOutcome } from '../stats/job-run-row.js';
import { EntityLink } from '../ui/links.js';
import { Failed } from '../ui/states.js';
import { formatTime } from '../ui/time.js';

/** Runs are found by the index, which knows only the present. */
export function LastWrite({ entity }: EntityProps): ReactNode {
  const isPast = useAsOf() !== undefined;
  return entity.entityType === 'dataset' && !isPast && <Writes names={entity.names ?? [entity.urn]} />;
}

function Writes({ names }: { names: readonly string[] }): ReactNode {
  const { data, error, refetch } = useLastWrite(names);
  if (error) return <Failed error={error} retry={refetch} inline />;
  return (
    data && (
      <div className="stack tight small" role="group" aria-label="Last write">
        <RunLine run={data.run}>Last written by</RunLine>
        {data.laterFailure && <RunLine run={data.laterFailure}>Latest run of</RunLine>}
      </div>
    )
  );
}

function RunLine({ run: { urn, job = urn, error }, children }: { run: JobRunFacts; children: ReactNode }): ReactNode {
  const { label, tone = '', time, duration = 0, failure } = useRunOutcome(urn);
  return (
    <div className="row wrap">
      <span className="muted">{children}</span>
      <EntityLink urn={job} />
      {time !== undefined && <span className="muted">{formatTime(time + duration)}</span>}
      <span className={`badge ${tone}`}>{label}</span>
      {failure}
      <RunError text={error} />
    </div>
  );
}
