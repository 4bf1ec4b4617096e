import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { KeptAspect, RollbackReply } from '#core/api';
import { refreshAll } from '../api/query-client.js';
import { rollBack, useRollbackPreview } from '../api/runs.js';
import { Dialog } from '../ui/dialog.js';
import { EntityLink, EntityName } from '../ui/links.js';
import { counted, words } from '../ui/names.js';
import { Failed, Loaded } from '../ui/states.js';
import { ChangesByEntity } from './change-list.js';

interface RollbackDialogProps {
  readonly id: string;
  readonly onClose: () => void;
  readonly onDone: (report: RollbackReply) => void;
}

const REASONS: Record<KeptAspect['reason'], string> = {
  editedLater: 'edited later',
  trimmed: 'its earlier value was trimmed',
  inUse: 'other aspects still need it',
};

export function RollbackDialog({ id, onClose, onDone }: RollbackDialogProps): ReactNode {
  const preview = useRollbackPreview(id);
  const rollback = useMutation({
    mutationFn: () => rollBack(id),
    onSuccess(report) {
      onDone(report);
      return refreshAll();
    },
  });
  return (
    <Dialog title={`Roll back ${id}`} onClose={onClose}>
      <Loaded query={preview}>
        {({ restored, deleted, kept, entities, changes, conflicts }) => (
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
                onClick={() => rollback.mutate()}
              >
                {rollback.isPending ? 'Rolling back…' : 'Roll back'}
              </button>
            </div>
            {rollback.error && <Failed error={rollback.error} />}
            {kept > 0 && <LeftAlone count={kept} sample={conflicts} />}
            {changes.length < restored + deleted && <p className="muted">The first {changes.length} changes:</p>}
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
    </section>
  );
}
