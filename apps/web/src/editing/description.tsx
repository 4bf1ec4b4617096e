import { Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useEditBlocker } from '../api/session.js';
import { Clipped } from '../ui/clipped.js';
import { IconButton } from '../ui/controls.js';
import { useFocusAfter } from '../ui/focus.js';
import { Markdown } from '../ui/markdown.js';
import { DescriptionEditor, type DescriptionTarget } from './description-editor.js';
import { readDraft } from './drafts.js';

/** `children` go under the text while it is not being edited. */
export function Description({ children, ...target }: DescriptionTarget & { children?: ReactNode }): ReactNode {
  const { entity, fieldPath, textOf, write } = target;
  const blocker = useEditBlocker(entity.urn);
  const [editing, setEditing] = useState(() => readDraft({ urn: entity.urn, fieldPath }) !== undefined);
  const opener = useFocusAfter<HTMLButtonElement>(editing);
  const text = textOf(entity) ?? '';
  if (editing && !blocker) return <DescriptionEditor {...target} onDone={() => setEditing(false)} />;
  if (!text && !write) return null;
  return (
    <div className="description">
      <div className="grow stack tighter">
        <Clipped text={text}>{text ? <Markdown text={text} /> : <p className="muted">No description.</p>}</Clipped>
        {children}
      </div>
      {write && (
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
