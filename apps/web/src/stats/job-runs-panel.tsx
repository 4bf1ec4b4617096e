import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearch } from '../api/search.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { counted } from '../ui/names.js';
import { Empty, PagedList } from '../ui/states.js';
import { JobRunRow } from './job-run-row.js';

const NO_RUNS = (
  <Empty icon={Play} title="No job runs">
    <p>They appear when an orchestrator reports its executions.</p>
  </Empty>
);

/** A flow's own runs say when it ran, and those of its jobs what went wrong. */
export default function JobRunsPanel({ entity: { urn, entityType } }: EntityProps): ReactNode {
  const own = `parentTemplate:${urn}`;
  if (entityType !== 'dataFlow') return <JobRuns filter={[own]} noun="job run" empty={NO_RUNS} />;
  return (
    <>
      <JobRuns
        filter={[own]}
        noun="flow run"
        empty={<p className="muted">No run of the flow as a whole is known.</p>}
      />
      <JobRuns filter={[`runFlow:${urn}`, `-${own}`]} noun="job run" showsJob empty={null} />
    </>
  );
}

interface JobRunsProps {
  readonly filter: readonly string[];
  readonly noun: string;
  readonly showsJob?: boolean;
  readonly empty: ReactNode;
}

function JobRuns({ filter, noun, showsJob = false, empty }: JobRunsProps): ReactNode {
  const runs = useSearch({ type: ['dataProcessInstance'], filter, sort: '-created', facets: 'none' });
  return (
    <PagedList pages={runs} empty={empty}>
      {(hits) => (
        <section className="stack tight">
          <h2 className="section-title">{counted(runs.firstPage?.total ?? 0, noun)}, newest first</h2>
          <div className="panel list">
            {hits.map(({ urn, name }) => (
              <JobRunRow key={urn} urn={urn} name={name} showsJob={showsJob} />
            ))}
          </div>
        </section>
      )}
    </PagedList>
  );
}
