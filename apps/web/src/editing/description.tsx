import { Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useEditBlocker } from '../api/session.js';
import { Clipped } from '../ui/clipped.js';
import { IconButton } from '../ui/controls.js';
import { useFocusAfter } from '../ui/focus.js';
import { Markdown } from '../ui/markdown.js';
import { DescriptionEditor, type DescriptionTarget } from './description-editor.js';
import { readDraft } from './drafts.js';

/** Without `save`, the entity has nowhere to keep one. */
export function Description({
  save,
  ...target
}: Omit<DescriptionTarget, 'save'> & Partial<DescriptionTarget>): ReactNode {
  const { entity, fieldPath, textOf } = target;
  const blocker = useEditBlocker(entity.urn);
  const [editing, setEditing] = useState(() => readDraft({ urn: entity.urn, fieldPath }) !== undefined);
  const opener = useFocusAfter<HTMLButtonElement>(editing);
  const text = textOf(entity) ?? '';
  if (editing && save && !blocker)
    return <DescriptionEditor {...target} save={save} onDone={() => setEditing(false)} />;
  if (!text && !save) return null;
  return (
    <div className="description">
      <div className="grow">
        <Clipped text={text}>{text ? <Markdown text={text} /> : <p className="muted">No description.</p>}</Clipped>
      </div>
      {save && (
        <IconButton
          ref={opener}
          icon={Pencil}
          label="Edit description"
          blocker={blocker}
          onClick={() => setEditing(true)}
        />
      )}
    </div>
  );
}
