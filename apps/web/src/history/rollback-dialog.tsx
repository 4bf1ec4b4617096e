import type { ReactNode } from 'react';
import type { KeptAspect } from '#core/api';
import { useRollbackPreview } from '../api/runs.js';
import { Dialog } from '../ui/dialog.js';
import { EntityLink, EntityName } from '../ui/links.js';
import { counted, words } from '../ui/names.js';
import { Failed, Loaded } from '../ui/states.js';
import { ChangesByEntity } from './change-list.js';
import type { Rollback } from './use-rollback.js';

interface RollbackDialogProps {
  readonly id: string;
  readonly onClose: () => void;
  readonly rollback: Rollback;
}

const REASONS: Record<KeptAspect['reason'], string> = {
  editedLater: 'edited later',
  sentAgain: 'sent again unchanged',
  trimmed: 'its earlier value was trimmed',
  inUse: 'other aspects still need it',
};

export function RollbackDialog({ id, rollback, onClose }: RollbackDialogProps): ReactNode {
  const preview = useRollbackPreview(id);
  return (
    <Dialog title={`Roll back ${id}`} onClose={onClose}>
      {rollback.error && <Failed error={rollback.error} />}
      <Loaded query={preview}>
        {({ sequence, restored, deleted, kept, entities, changes, conflicts }) => (
          <>
            <div className="row">
              <p className="grow">
                {restored + deleted === 0
                  ? 'Nothing is left to undo.'
                  : `This restores ${counted(restored, 'value')} and deletes ${deleted.toLocaleString()}, in ${counted(entities, 'entity')}. The rollback is a run of its own, and can be undone too.`}
              </p>
              <button
                className="button destructive"
                disabled={restored + deleted === 0 || rollback.isPending}
                // The second half of a double click must not confirm a new preview.
                onClick={({ detail }) => detail < 2 && rollback.start(sequence)}
              >
                {rollback.isPending ? 'Rolling back…' : 'Roll back'}
              </button>
            </div>
            {kept > 0 && <LeftAlone count={kept} sample={conflicts} />}
            {changes.length < restored + deleted && (
              <p className="notice warning">
                This preview shows {changes.length} of the {counted(restored + deleted, 'change')}. The rollback makes
                them all.
              </p>
            )}
            {changes.length > 0 && <ChangesByEntity changes={changes} />}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

function LeftAlone({ count, sample }: { count: number; sample: readonly KeptAspect[] }): ReactNode {
  return (
    <section className="conflict stack tighter">
      <h3>{count.toLocaleString()} left alone</h3>
      {sample.map(({ urn, aspectName, reason, actor }, at) => (
        <p key={at}>
          <EntityLink urn={urn} /> {words(aspectName).toLowerCase()}: {REASONS[reason]}
          {actor && (
            <>
              {' by '}
              <EntityName urn={actor} />
            </>
          )}
        </p>
      ))}
      {sample.length < count && <p>And {(count - sample.length).toLocaleString()} more, which are not shown.</p>}
    </section>
  );
}
