import { useMutation } from '@tanstack/react-query';
import { Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { refreshAll } from '../api/query-client.js';
import { IconButton, Segments } from '../ui/controls.js';
import { Markdown } from '../ui/markdown.js';
import { Failed } from '../ui/states.js';

interface DescriptionProps {
  readonly text: string | undefined;
  /** Absent if the entity has nowhere to keep one. */
  readonly save: ((text: string) => Promise<void>) | undefined;
  readonly blocker: string | undefined;
}

const LONG_TEXT = 700;

export function Description({ text = '', save, blocker }: DescriptionProps): ReactNode {
  const [editing, setEditing] = useState(false);
  const [whole, setWhole] = useState(false);
  if (editing && save && !blocker) return <Editor initial={text} save={save} onDone={() => setEditing(false)} />;
  if (!text && !save) return null;
  const isLong = text.length > LONG_TEXT || text.split('\n').length > 14;
  return (
    <div className="description">
      <div className="grow">
        <div className={isLong && !whole ? 'clipped' : undefined}>
          {text ? <Markdown text={text} /> : <p className="muted">No description.</p>}
        </div>
        {isLong && (
          <button className="link" onClick={() => setWhole(!whole)}>
            {whole ? 'Show less' : 'Show all'}
          </button>
        )}
      </div>
      {save && <IconButton icon={Pencil} label="Edit description" blocker={blocker} onClick={() => setEditing(true)} />}
    </div>
  );
}

interface EditorProps {
  readonly initial: string;
  readonly save: (text: string) => Promise<void>;
  readonly onDone: () => void;
}

function Editor({ initial, save, onDone }: EditorProps): ReactNode {
  const [text, setText] = useState(initial);
  const [previewing, setPreviewing] = useState(false);
  const saving = useMutation({ mutationFn: save, onSuccess: () => refreshAll().then(onDone) });
  return (
    <form
      className="stack tight"
      onSubmit={(event) => {
        event.preventDefault();
        saving.mutate(text);
      }}
    >
      {previewing ? (
        <div className="panel padded">
          <Markdown text={text} />
        </div>
      ) : (
        <textarea
          aria-label="Description"
          placeholder="Markdown"
          rows={8}
          autoFocus
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      )}
      {saving.error && <Failed error={saving.error} />}
      <div className="row">
        <Segments
          label="Editor"
          options={[
            [false, 'Write'],
            [true, 'Preview'],
          ]}
          value={previewing}
          onChange={setPreviewing}
        />
        <span className="grow" />
        <button type="button" className="button" onClick={onDone}>
          Cancel
        </button>
        <button className="button primary" disabled={saving.isPending}>
          Save
        </button>
      </div>
    </form>
  );
}
