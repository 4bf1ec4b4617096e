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
import { useShowsOneName } from '../registry/use-entity.js';
import { dropDraft, keepDraft, noteSent, readDraft, wasSent } from './drafts.js';
import type { Patch } from './patches.js';
import { perform, proposing, type Write } from './save.js';
import { useSaving } from './use-saving.js';

const MAX_RETRIES = 4;

/** The description of an entity, or of one of its columns. */
export interface DescriptionTarget {
  readonly entity: EntityView;
  readonly fieldPath?: string;
  readonly subjectName: string;
  /** Whether it is kept apart from the source's, which shows again if it is emptied. */
  readonly coversSource?: boolean;
  readonly textOf: (entity: EntityView) => string | undefined;
  /**
   * `latest` is the entity as it was read just before, and the write throws `WriteConflict` if that is no longer so. An
   * empty text removes the description. Without this, the entity has nowhere to keep one.
   */
  readonly write?: (latest: EntityView, text: string) => Write;
}

/** Holds patches to the versions that this view of their entity had. */
export function writeOver({ versions }: EntityView, patches: readonly Patch[]): Write {
  // Only the first patch of an aspect meets the version that was read.
  const isFirst = ({ urn, aspectName }: Patch, at: number): boolean =>
    patches.findIndex((other) => other.urn === urn && other.aspectName === aspectName) === at;
  return proposing(
    patches.map((patch, at) =>
      versions && isFirst(patch, at) ? { ...patch, ifVersion: versions[patch.urn]?.[patch.aspectName] ?? -1 } : patch,
    ),
  );
}

/** A text without what nobody would see. A text area turns CRLF into LF. */
function visible(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(/[\u200b\u2060]/g, '')
    .trim();
}

/** Two texts cannot be merged, so one that somebody saved meanwhile is shown before it is replaced. */
export function DescriptionEditor({
  entity,
  fieldPath,
  coversSource,
  textOf,
  subjectName,
  write,
  onDone,
}: DescriptionTarget & { onDone: () => void }): ReactNode {
  const { map } = useRegistry().get(entity.entityType);
  const merge = !useShowsOneName();
  const summary = `describe ${subjectName}`;
  const subject = { urn: entity.urn, fieldPath };
  const [initial] = useState(() => readDraft(subject)?.initial ?? textOf(entity) ?? '');
  const [text, setText] = useState(() => readDraft(subject)?.text ?? initial);
  const [existed] = useState(entity.exists);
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
  /** Gives the text that somebody else has saved meanwhile, if that stopped it. */
  async function saveUnlessChanged(): Promise<string | undefined> {
    // To store a source's text unchanged would hide what the source says later.
    if (theirs === undefined && visible(text) === visible(initial)) return undefined;
    const latest = map(await fetchEntity(entity.urn, undefined, merge));
    if (!write || (existed && !latest.exists))
      throw new Error(`${entity.name} has been deleted. Your text is not saved, and stays here until you cancel.`);
    const stored = textOf(latest) ?? '';
    const isSame = visible(stored) === visible(text);
    if (!isSame && stored !== (theirs ?? initial) && !wasSent(subject, { initial, text: stored })) {
      await refreshAll();
      return stored;
    }
    const sent = visible(text) ? text : '';
    noteSent(subject, { initial, text: sent });
    await (isSame ? refreshAll() : perform(summary, write(latest, sent)));
    // The user may have closed this editor and begun another draft.
    if (readDraft(subject)?.text === text) dropDraft(subject);
    return undefined;
  }
  const saving = useSaving({
    mutationFn: saveUnlessChanged,
    summaryOf: () => summary,
    onSaved: (news) => (news === undefined ? finish() : setTheirs(news)),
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
