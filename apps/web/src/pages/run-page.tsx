import { Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import type { RollbackReply } from '#core/api';
import { pages, useAddress } from '../address.js';
import { useRun } from '../api/runs.js';
import { ChangesByEntity } from '../history/change-list.js';
import { RollbackDialog } from '../history/rollback-dialog.js';
import { PageHeading } from '../ui/controls.js';
import { EntityName } from '../ui/links.js';
import { counted } from '../ui/names.js';
import { Empty, PagedList } from '../ui/states.js';
import { formatTime } from '../ui/time.js';
import { RequireRollback } from './runs-page.js';

export default function RunPage(): ReactNode {
  return (
    <RequireRollback>
      <RunDetails />
    </RequireRollback>
  );
}

function RunDetails(): ReactNode {
  const address = useAddress();
  const id = address.get('id') ?? '';
  const changes = useRun(id);
  const run = changes.firstPage?.run;
  const [done, setDone] = useState<RollbackReply>();
  const close = (): void => address.replace({ rollback: undefined });
  return (
    <div className="stack">
      <div className="row">
        <div className="grow">
          <nav className="breadcrumbs" aria-label="Path">
            <Link to="/ui/runs">Runs</Link>
          </nav>
          <PageHeading title={id}>
            {run && (
              <>
                {counted(run.changes, 'change')} by <EntityName urn={run.actor} />, {formatTime(run.startedAt)}
              </>
            )}
          </PageHeading>
        </div>
        <button className="button" disabled={!run} onClick={() => address.replace({ rollback: true })}>
          <Undo2 size={14} />
          Preview rollback
        </button>
      </div>
      {done && (
        <p className="notice good" role="status">
          <span className="grow">
            Rolled back: {done.restored.toLocaleString()} restored, {done.deleted.toLocaleString()} deleted,{' '}
            {done.kept.toLocaleString()} left alone.
          </span>
          {done.runId && (
            <Link className="link" to={pages.run(done.runId)}>
              See or undo the rollback
            </Link>
          )}
        </p>
      )}
      <PagedList pages={changes} empty={<Empty title="None of its changes is kept, or you may not read them" />}>
        {(loaded) => <ChangesByEntity changes={loaded} />}
      </PagedList>
      {address.get('rollback') && (
        <RollbackDialog
          id={id}
          onClose={close}
          onDone={(report) => {
            setDone(report);
            close();
          }}
        />
      )}
    </div>
  );
}
