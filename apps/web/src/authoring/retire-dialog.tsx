import type { ReactNode } from 'react';
import { useRelated } from '../api/entities.js';
import { useModel } from '../api/model.js';
import { EditForm } from '../editing/edit-form.js';
import type { ActionProps } from '../editing/entity-actions.js';
import { setRetired } from '../editing/statement-edits.js';
import { useRegistry } from '../registry/entity-registry.js';
import { Dialog } from '../ui/dialog.js';
import { PreviewList } from '../ui/preview.js';
import { Loaded, PagedList } from '../ui/states.js';

/** A soft delete, unless the registry asks for a real one or the model gives the type no `status`. */
export default function RetireDialog({ entity: { urn, name, entityType }, onClose }: ActionProps): ReactNode {
  const { deletable } = useRegistry().get(entityType);
  const users = useRelated(urn, { direction: 'INCOMING' });
  const verb = deletable ? 'Delete' : 'Retire';
  return (
    <Dialog title={`${verb} ${name}`} onClose={onClose}>
      <Loaded query={useModel()}>
        {(model) => {
          const { keyAspect = '', aspects } = model.entity(entityType) ?? {};
          const isSoft = !deletable && aspects?.includes('status');
          return (
            <EditForm
              summary={`${verb.toLowerCase()} ${name}`}
              edits={[isSoft ? setRetired(urn, true) : { urn, deletes: keyAspect }]}
              verb={verb}
              isDestructive
              onSaved={onClose}
              onCancel={onClose}
            >
              <p>
                {isSoft
                  ? 'It leaves search and the lists to choose from, and shows struck out where it is in use. You can restore it from its page.'
                  : 'It is deleted with all its aspects. Its history stays, and Undo brings it back. A source that sends it again creates it anew.'}
              </p>
            </EditForm>
          );
        }}
      </Loaded>
      <PagedList pages={users} empty={<p className="muted">Nothing refers to it.</p>}>
        {(related) => (
          <section className="stack tight">
            <h3>These refer to it, and are not changed</h3>
            <PreviewList urns={related.map(({ entity }) => entity.urn)} />
          </section>
        )}
      </PagedList>
    </Dialog>
  );
}
