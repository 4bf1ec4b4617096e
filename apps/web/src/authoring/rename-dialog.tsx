import { useState, type ReactNode } from 'react';
import { EditForm } from '../editing/edit-form.js';
import type { ActionProps } from '../editing/entity-actions.js';
import { Dialog } from '../ui/dialog.js';
import { NameField } from './name-field.js';
import { useNamingEdit } from './naming-edit.js';

export default function RenameDialog({ entity, onClose }: ActionProps): ReactNode {
  const { naming, editOf } = useNamingEdit(entity);
  const [oldName] = useState(entity.name);
  const [typed, setTyped] = useState(oldName);
  const name = typed.trim();
  return (
    <Dialog title={`Rename ${oldName}`} onClose={onClose}>
      <EditForm
        summary={`rename ${oldName} to “${name}”`}
        edits={() => (name === oldName ? [] : [editOf({ [naming.nameField]: name })])}
        verb="Rename"
        onSaved={onClose}
        onCancel={onClose}
      >
        <NameField entityType={entity.entityType} urn={entity.urn} value={typed} onChange={setTyped} />
        <p className="muted">Its URN stays, so whatever refers to it shows the new name.</p>
      </EditForm>
    </Dialog>
  );
}
