import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useSearch } from '../api/search.js';
import { usePoints } from '../api/timeseries.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { useEntityPage } from '../ui/links.js';
import { counted } from '../ui/names.js';
import { Empty, Failed, PagedList } from '../ui/states.js';
import { formatDuration, formatTime } from '../ui/time.js';
import { summaryOf, type JobRunEvent } from './job-run.js';

const NO_RUNS = (
  <Empty icon={Play} title="No job runs">
    <p>They appear when an orchestrator reports its executions.</p>
  </Empty>
);

export default function JobRunsPanel({ entity }: EntityProps): ReactNode {
  const filter = [`parentTemplate:${entity.urn}`];
  const runs = useSearch({ type: ['dataProcessInstance'], filter, sort: '-created', facets: 'none' });
  return (
    <PagedList pages={runs} empty={NO_RUNS}>
      {(hits) => (
        <section className="stack tight">
          <h2 className="section-title">{counted(runs.firstPage?.total ?? 0, 'job run')}, newest first</h2>
          <div className="panel list">
            {hits.map(({ urn, name }) => (
              <JobRun key={urn} urn={urn} name={name} />
            ))}
          </div>
        </section>
      )}
    </PagedList>
  );
}

function JobRun({ urn, name }: { urn: string; name: string }): ReactNode {
  const { data, error, refetch } = usePoints<JobRunEvent>(urn, 'dataProcessInstanceRunEvent', 20);
  const run = data && summaryOf(data);
  return (
    <div className="row padded outcome-row">
      <span className={`badge outcome ${run?.tone ?? ''}`}>{run?.label ?? (error ? 'Unknown' : '…')}</span>
      <Link className="preview-name ellipsis grow" to={useEntityPage(urn)} title={name}>
        {name}
      </Link>
      {error && <Failed error={error} retry={refetch} inline />}
      {run?.time !== undefined && (
        <span className="muted small nowrap">
          {run.duration !== undefined && `${formatDuration(run.duration)} · `}
          {formatTime(run.time)}
        </span>
      )}
    </div>
  );
}
