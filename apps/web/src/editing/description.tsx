import { Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useEditBlocker } from '../api/session.js';
import { Clipped } from '../ui/clipped.js';
import { IconButton } from '../ui/controls.js';
import { Markdown } from '../ui/markdown.js';
import { DescriptionEditor, type DescriptionTarget } from './description-editor.js';

/** Without `save`, the entity has nowhere to keep one. */
export function Description({
  entity,
  textOf,
  save,
}: Omit<DescriptionTarget, 'save'> & Partial<DescriptionTarget>): ReactNode {
  const blocker = useEditBlocker(entity.urn);
  const [editing, setEditing] = useState(false);
  const text = textOf(entity) ?? '';
  if (editing && save && !blocker)
    return <DescriptionEditor entity={entity} textOf={textOf} save={save} onDone={() => setEditing(false)} />;
  if (!text && !save) return null;
  return (
    <div className="description">
      <div className="grow">
        <Clipped text={text}>{text ? <Markdown text={text} /> : <p className="muted">No description.</p>}</Clipped>
      </div>
      {save && <IconButton icon={Pencil} label="Edit description" blocker={blocker} onClick={() => setEditing(true)} />}
    </div>
  );
}
