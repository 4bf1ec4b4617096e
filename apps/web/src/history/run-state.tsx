import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ListedRun } from '#core/api';
import { pages } from '../address.js';
import { EntityName } from '../ui/links.js';
import { formatTime } from '../ui/time.js';

const STATES = { rolledBack: 'Rolled back', wentOn: 'Rolled back, then went on', reinstated: 'Rollback undone' };

export function RunLink({ id }: { id: string }): ReactNode {
  return (
    <Link className="link" to={pages.run(id)}>
      {id}
    </Link>
  );
}

/** For a list: whether the run was rolled back, and which run it undid. */
export function RunState({ run: { state, rollbackOf } }: { run: ListedRun }): ReactNode {
  return (
    <>
      {state && <span className={state === 'reinstated' ? 'badge' : 'badge warning'}>{STATES[state]}</span>}
      {rollbackOf !== undefined && <span className="muted small">Undid {rollbackOf}</span>}
    </>
  );
}

/** For a run's page: the same, with who did it and links. */
export function RunRollbacks({ run: { state, rollbackOf, rollbacks = [] } }: { run: ListedRun }): ReactNode {
  return (
    <>
      {rollbackOf !== undefined && (
        <p className="notice">
          <Undo2 size={16} />
          <span>
            This run undid <RunLink id={rollbackOf} />.
          </span>
        </p>
      )}
      {rollbacks.map(({ runId, actor, time, undone }) => (
        <p key={runId} className={undone ? 'notice' : 'notice warning'}>
          <Undo2 size={16} />
          <span className="grow">
            Rolled back by <EntityName urn={actor} />, {formatTime(time)}.
            {undone ? ' That rollback was undone.' : state === 'wentOn' && ' The run has logged more since.'}
          </span>
          <Link className="link" to={pages.run(runId)}>
            See or undo the rollback
          </Link>
        </p>
      ))}
    </>
  );
}
