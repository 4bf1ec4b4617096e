import { useState, type ReactNode } from 'react';
import { EditForm } from '../editing/edit-form.js';
import type { ActionProps } from '../editing/entity-actions.js';
import { EntityField } from '../editing/entity-field.js';
import { deprecate } from '../editing/statement-edits.js';
import { Dialog } from '../ui/dialog.js';

export default function DeprecationDialog({ entity, onClose }: ActionProps): ReactNode {
  const { urn, name, entityType, deprecation, names = [urn] } = entity;
  const [note, setNote] = useState(deprecation?.note ?? '');
  const [replacement, setReplacement] = useState(deprecation?.replacement);
  const holders = deprecation?.from.map((place) => place.urn) ?? [urn];
  return (
    <Dialog title={`Deprecate ${name}`} onClose={onClose}>
      <EditForm
        summary={`deprecate ${name}`}
        edits={holders.map((holder) => deprecate(holder, { note: note.trim(), replacement }))}
        verb="Deprecate"
        onSaved={onClose}
        onCancel={onClose}
      >
        <label className="form-field">
          <span>Note</span>
          <textarea
            rows={3}
            placeholder="Why, and what to do about it"
            value={note}
            onChange={({ target }) => setNote(target.value)}
          />
        </label>
        <EntityField
          label="Replacement"
          entityTypes={[entityType]}
          taken={names}
          urn={replacement}
          onChange={(choice) => setReplacement(choice?.urn)}
        />
      </EditForm>
    </Dialog>
  );
}
