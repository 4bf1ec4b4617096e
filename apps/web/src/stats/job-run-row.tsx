import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useJobRun } from '../api/job-runs.js';
import { usePoints } from '../api/timeseries.js';
import { EntityLink, useEntityPage } from '../ui/links.js';
import { Failed } from '../ui/states.js';
import { formatDuration, formatTime } from '../ui/time.js';
import { summaryOf, type JobRunEvent, type JobRunSummary } from './job-run.js';

/** How a run went. Until that is known, and if it cannot be, the label says so. */
export function useRunOutcome(urn: string): JobRunSummary & { failure?: ReactNode } {
  const { data, error, refetch } = usePoints<JobRunEvent>(urn, 'dataProcessInstanceRunEvent', 20);
  if (data) return summaryOf(data);
  return error ? { label: 'Unknown', failure: <Failed error={error} retry={refetch} inline /> } : { label: '…' };
}

export function JobRunRow({ urn, name, showsJob }: { urn: string; name: string; showsJob: boolean }): ReactNode {
  const { label, tone = '', time, duration, failure } = useRunOutcome(urn);
  const { job, error } = useJobRun(urn).data ?? {};
  return (
    <div className="row wrap padded outcome-row">
      <span className={`badge outcome ${tone}`}>{label}</span>
      {showsJob && job && <EntityLink urn={job} />}
      <Link className="preview-name ellipsis grow" to={useEntityPage(urn)} title={name}>
        {name}
      </Link>
      {failure}
      {time !== undefined && (
        <span className="muted small nowrap">
          {duration !== undefined && `${formatDuration(duration)} · `}
          {formatTime(time)}
        </span>
      )}
      <RunError text={error} />
    </div>
  );
}

/** A long one scrolls, so the keyboard must reach it. */
export function RunError({ text }: { text: string | undefined }): ReactNode {
  return (
    text && (
      <p className="run-error" tabIndex={0}>
        {text}
      </p>
    )
  );
}
