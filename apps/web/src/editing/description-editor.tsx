import { useMutation } from '@tanstack/react-query';
import { TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { fetchEntity } from '../api/entities.js';
import { WriteConflict } from '../api/http.js';
import { refreshAll } from '../api/query-client.js';
import { useRegistry } from '../registry/entity-registry.js';
import type { EntityView } from '../registry/entity-view.js';
import { Segments } from '../ui/controls.js';
import { Markdown } from '../ui/markdown.js';
import { Failed } from '../ui/states.js';
import { dropDraft, keepDraft, readDraft } from './drafts.js';

const MAX_RETRIES = 4;

/** The description of an entity, or of one of its columns. */
export interface DescriptionTarget {
  readonly entity: EntityView;
  readonly fieldPath?: string;
  /** Whether it is kept apart from the source's, which shows again if it is emptied. */
  readonly coversSource?: boolean;
  readonly textOf: (entity: EntityView) => string | undefined;
  /** `latest` is the entity as it was read just before. Throws `WriteConflict` if that is no longer so. */
  readonly save: (latest: EntityView, text: string) => Promise<void>;
}

/** Two texts cannot be merged, so one that somebody saved meanwhile is shown before it is replaced. */
export function DescriptionEditor({
  entity,
  fieldPath,
  coversSource,
  textOf,
  save,
  onDone,
}: DescriptionTarget & { onDone: () => void }): ReactNode {
  const { map } = useRegistry().get(entity.entityType);
  const subject = { urn: entity.urn, fieldPath };
  const [initial] = useState(() => readDraft(subject)?.initial ?? textOf(entity) ?? '');
  const [text, setText] = useState(() => readDraft(subject)?.text ?? initial);
  const [theirs, setTheirs] = useState<string>();
  const [previewing, setPreviewing] = useState(false);
  function edit(next: string): void {
    setText(next);
    keepDraft(subject, { initial, text: next });
  }
  function finish(): void {
    dropDraft(subject);
    onDone();
  }
  const saving = useMutation({
    async mutationFn() {
      const latest = map(await fetchEntity(entity.urn));
      const stored = textOf(latest) ?? '';
      const isNews = stored !== (theirs ?? initial) && stored !== text;
      if (isNews) setTheirs(stored);
      else await save(latest, text);
      await refreshAll();
      if (!isNews) finish();
    },
    // Reading again shows whether the other write changed this text or only something stored beside it.
    retry: (failures, error) => error instanceof WriteConflict && failures < MAX_RETRIES,
    retryDelay: (failures) => failures * 200,
  });
  return (
    <form
      className="stack tight"
      onSubmit={(event) => {
        event.preventDefault();
        saving.mutate();
      }}
    >
      {previewing ? (
        <div className="panel padded">
          <Markdown text={text} />
        </div>
      ) : (
        <textarea
          aria-label="Description"
          placeholder={coversSource ? "Markdown. While it is empty, the source's description shows." : 'Markdown'}
          rows={8}
          autoFocus
          readOnly={saving.isPending}
          value={text}
          onChange={({ target }) => edit(target.value)}
        />
      )}
      {theirs !== undefined && <TheirText text={theirs} />}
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
        <button type="button" className="button" onClick={finish}>
          {theirs === undefined ? 'Cancel' : 'Discard mine'}
        </button>
        <button className="button primary" disabled={saving.isPending}>
          {theirs === undefined ? 'Save' : 'Replace with mine'}
        </button>
      </div>
    </form>
  );
}

function TheirText({ text }: { text: string }): ReactNode {
  return (
    <section className="conflict stack tight" role="alert" aria-label="Conflict">
      <h3 className="row">
        <TriangleAlert size={16} />
        This description was {text ? 'changed' : 'removed'} while you were editing. Yours is not saved.
      </h3>
      {text && <p className="panel padded pre-line">{text}</p>}
    </section>
  );
}
