import { useState, type ReactNode } from 'react';
import { EditForm } from '../editing/edit-form.js';
import type { ActionProps } from '../editing/entity-actions.js';
import { EntityField } from '../editing/entity-field.js';
import { textIn } from '../registry/shared-mapping.js';
import { Dialog } from '../ui/dialog.js';
import { useNamingEdit } from './naming-edit.js';

/** The server refuses a move that would make a loop. */
export default function MoveDialog({ entity, onClose }: ActionProps): ReactNode {
  const { naming, editOf } = useNamingEdit(entity);
  const { field = '', entityTypes = [] } = naming.parent ?? {};
  const [oldParent] = useState(textIn(entity.aspects.get(naming.aspect.name)?.[field]));
  const [parent, setParent] = useState(oldParent);
  return (
    <Dialog title={`Move ${entity.name}`} onClose={onClose}>
      <EditForm
        summary={`move ${entity.name}`}
        edits={() => (parent === oldParent ? [] : [editOf({ [field]: parent })])}
        verb={parent ? 'Move' : 'Move to the top'}
        onSaved={onClose}
        onCancel={onClose}
      >
        <EntityField
          label="Parent"
          entityTypes={entityTypes}
          taken={[entity.urn]}
          urn={parent}
          onChange={(choice) => setParent(choice?.urn)}
        />
      </EditForm>
    </Dialog>
  );
}
