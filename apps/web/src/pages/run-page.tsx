import { History, TriangleAlert, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ListedRun } from '#core/api';
import { useAddress, withQuery } from '../address.js';
import { useRejectionCounts } from '../api/log.js';
import { useRun, type RolledBack } from '../api/runs.js';
import { RollbackDialog } from '../history/rollback-dialog.js';
import { RunChanges } from '../history/run-changes.js';
import { RunRollbacks } from '../history/run-state.js';
import { useRollback } from '../history/use-rollback.js';
import { PageHeading } from '../ui/controls.js';
import { EntityName } from '../ui/links.js';
import { counted } from '../ui/names.js';
import { Empty, Failed, Loaded } from '../ui/states.js';
import { formatTime } from '../ui/time.js';
import { RequireRollback } from './runs-page.js';

/** In a path, a browser takes these for the folder and its parent. */
const NO_ID = /^\.{0,2}$/;

export default function RunPage(): ReactNode {
  const id = useAddress().get('id') ?? '';
  return (
    <RequireRollback>
      <div className="stack">{NO_ID.test(id) ? <NoRunNamed /> : <NamedRun id={id} />}</div>
    </RequireRollback>
  );
}

function NoRunNamed(): ReactNode {
  return (
    <>
      <RunHeading title="Run" />
      <Empty icon={History} title="This address names no run">
        <Link className="link" to="/ui/runs">
          Choose one from the list
        </Link>
      </Empty>
    </>
  );
}

function NamedRun({ id }: { id: string }): ReactNode {
  const query = useRun(id);
  return (
    <>
      {!query.data && <RunHeading title={id} />}
      <Loaded query={query}>
        {(run) =>
          run ? (
            <RunDetails run={run} />
          ) : (
            <>
              <RejectedProposals runId={id} />
              <Empty icon={History} title="No run of this name has changed anything" />
            </>
          )
        }
      </Loaded>
    </>
  );
}

function RunHeading({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div>
      <nav className="breadcrumbs" aria-label="Path">
        <Link to="/ui/runs">Runs</Link>
      </nav>
      <PageHeading title={title}>{children}</PageHeading>
    </div>
  );
}

function RunDetails({ run }: { run: ListedRun }): ReactNode {
  const address = useAddress();
  const close = (): void => address.replace({ rollback: undefined });
  const rollback = useRollback(run, close);
  const isOpen = address.get('rollback') !== undefined;
  return (
    <>
      <div className="row">
        <div className="grow">
          <RunHeading title={run.runId}>
            {counted(run.changes, 'change')} by <EntityName urn={run.actor} />, {formatTime(run.startedAt)}
          </RunHeading>
        </div>
        <button className="button" onClick={() => address.replace({ rollback: true })}>
          <Undo2 size={14} />
          {rollback.isPending ? 'Rolling back…' : 'Preview rollback'}
        </button>
      </div>
      {rollback.done && <RollbackReport done={rollback.done} />}
      {rollback.error && !isOpen && <Failed error={rollback.error} retry={() => address.replace({ rollback: true })} />}
      <RunRollbacks run={run} />
      <RejectedProposals runId={run.runId} />
      <RunChanges id={run.runId} />
      {isOpen && <RollbackDialog id={run.runId} rollback={rollback} onClose={close} />}
    </>
  );
}

function RollbackReport({ done: { report } }: { done: RolledBack }): ReactNode {
  return (
    <p className="notice good" role="status">
      {report
        ? `Rolled back: ${report.restored.toLocaleString()} restored, ${report.deleted.toLocaleString()} deleted, ${report.kept.toLocaleString()} left alone.`
        : 'No report came back, but the log shows that the run is rolled back.'}
    </p>
  );
}

function RejectedProposals({ runId }: { runId: string }): ReactNode {
  const { data, error, refetch } = useRejectionCounts({ runId });
  if (error) return <Failed error={error} retry={refetch} />;
  if (!data || data.total === 0) return null;
  return (
    <p className="notice danger">
      <TriangleAlert size={16} />
      <span className="grow">
        {counted(data.total, 'proposal')} of this run {data.total === 1 ? 'was' : 'were'} rejected.
      </span>
      <Link className="link" to={withQuery('/ui/rejections', { runId })}>
        See why
      </Link>
    </p>
  );
}
