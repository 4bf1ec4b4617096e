import { History, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages, useAddress } from '../address.js';
import { useRuns } from '../api/runs.js';
import { useSession } from '../api/session.js';
import { AddressSwitch } from '../history/address-switch.js';
import { RunState } from '../history/run-state.js';
import { PageHeading } from '../ui/controls.js';
import { EntityName } from '../ui/links.js';
import { Empty, PagedList } from '../ui/states.js';
import { TableHead } from '../ui/table-head.js';
import { formatTime } from '../ui/time.js';

export default function RunsPage(): ReactNode {
  return (
    <div className="stack">
      <PageHeading title="Runs">
        Each ingestion or import that changed something. Open one to see what it did, or to undo it.
      </PageHeading>
      <RequireRollback>
        <div className="row wrap">
          <AddressSwitch param="edits">Show single edits too</AddressSwitch>
          <AddressSwitch param="jobs">Show job runs too</AddressSwitch>
        </div>
        <Runs />
      </RequireRollback>
    </div>
  );
}

export function RequireRollback({ children }: { children: ReactNode }): ReactNode {
  if (useSession().data?.operations.includes('rollback')) return children;
  return <Empty icon={Lock} title="Seeing runs needs the grant to roll back" />;
}

function Runs(): ReactNode {
  const address = useAddress();
  const list = useRuns({ edits: address.get('edits') !== undefined, jobs: address.get('jobs') !== undefined });
  return (
    <PagedList pages={list} empty={<Empty icon={History} title="No run has changed anything yet" />}>
      {(runs) => (
        <div className="panel">
          <table className="runs">
            <TableHead headings={['Run', 'Started', 'By', 'Changes']} />
            <tbody>
              {runs.map((run) => (
                <tr key={run.runId}>
                  <td>
                    <div className="row wrap">
                      <Link className="entity-link" to={pages.run(run.runId)}>
                        {run.runId}
                      </Link>
                      <RunState run={run} />
                    </div>
                  </td>
                  <td className="muted nowrap">{formatTime(run.startedAt)}</td>
                  <td className="muted actor">
                    <EntityName urn={run.actor} />
                  </td>
                  <td>{run.changes.toLocaleString()}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </PagedList>
  );
}
