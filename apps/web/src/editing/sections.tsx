import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useEditBlocker } from '../api/session.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { Chip } from '../ui/chip.js';
import { IconButton } from '../ui/controls.js';
import { useFocusAfter } from '../ui/focus.js';
import { EntityName } from '../ui/links.js';
import { words } from '../ui/names.js';
import { Failed } from '../ui/states.js';
import { labelPatch, newTag, ownerPatch, type Edit, type LabelKind, type Subject } from './patches.js';
import { Picker } from './picker.js';
import { usePatch } from './use-patch.js';

const OWNER_TYPES = ['TECHNICAL_OWNER', 'BUSINESS_OWNER', 'DATA_STEWARD'] as const;

interface Editing {
  readonly blocker: string | undefined;
  readonly adding: boolean;
  readonly setAdding: (adding: boolean) => void;
  readonly send: (...edits: Edit[]) => void;
  readonly isPending: boolean;
  readonly error: Error | null;
}

function useEditing(urn: string): Editing {
  const blocker = useEditBlocker(urn);
  const [adding, setAdding] = useState(false);
  const { mutate, isPending, error } = usePatch();
  function send(...edits: Edit[]): void {
    setAdding(false);
    mutate(edits);
  }
  return { blocker, adding: adding && !blocker, setAdding, send, isPending, error };
}

function Section({ noun, editing, children }: { noun: string; editing: Editing; children: ReactNode }): ReactNode {
  const { adding, setAdding, blocker, isPending, error } = editing;
  const opener = useFocusAfter<HTMLButtonElement>(adding || isPending);
  return (
    <section className="side-section" aria-label={`${words(noun)}s`}>
      <header className="row">
        <h2 className="grow">{words(noun)}s</h2>
        <IconButton
          ref={opener}
          icon={adding ? X : Plus}
          label={adding ? 'Cancel' : `Add ${noun}`}
          blocker={blocker}
          onClick={() => setAdding(!adding)}
        />
      </header>
      {children}
      {error && <Failed error={error} />}
    </section>
  );
}

interface LabelsProps {
  readonly subject: Subject;
  readonly kind: LabelKind;
  readonly urns: readonly string[];
  /** Those that came from the source, which people cannot remove. */
  readonly fixed?: readonly string[];
}

/** The tags or the terms of an entity or a column. */
export function Labels({ subject, kind, urns, fixed = [] }: LabelsProps): ReactNode {
  const editing = useEditing(subject.urn);
  const { send, blocker } = editing;
  const noun = kind === 'tag' ? 'tag' : 'term';
  const all = [...new Set([...fixed, ...urns])];
  function createTag(name: string): void {
    const tag = newTag(name);
    send(tag, labelPatch(subject, 'add', 'tag', tag.urn));
  }
  return (
    <Section noun={noun} editing={editing}>
      <div className="chips">
        {all.map((urn) => (
          <Chip
            key={urn}
            urn={urn}
            blocker={blocker}
            onRemove={urns.includes(urn) ? () => send(labelPatch(subject, 'remove', kind, urn)) : undefined}
          />
        ))}
        {all.length === 0 && <span className="muted">None</span>}
      </div>
      {editing.adding && (
        <Picker
          label={`Find a ${noun}`}
          entityTypes={[kind]}
          taken={all}
          onPick={(urn) => send(labelPatch(subject, 'add', kind, urn))}
          creator={kind === 'tag' ? { urnOf: (name) => newTag(name).urn, create: createTag } : undefined}
          onCancel={() => editing.setAdding(false)}
        />
      )}
    </Section>
  );
}

export function Owners({ entity: { urn, owners } }: EntityProps): ReactNode {
  const editing = useEditing(urn);
  const [type, setType] = useState<string>(OWNER_TYPES[0]);
  return (
    <Section noun="owner" editing={editing}>
      {owners.map((owner, at) => (
        <div className="row owner" key={`${at} ${owner.owner}`}>
          <Chip
            urn={owner.owner}
            blocker={editing.blocker}
            onRemove={() => editing.send(ownerPatch(urn, 'remove', owner))}
          />
          <span className="muted small ellipsis">
            {owner.type === 'CUSTOM' && owner.typeUrn ? <EntityName urn={owner.typeUrn} /> : roleOf(owner.type)}
          </span>
        </div>
      ))}
      {owners.length === 0 && <span className="muted">None</span>}
      {editing.adding && (
        <>
          <select aria-label="Kind of owner" value={type} onChange={({ target }) => setType(target.value)}>
            {OWNER_TYPES.map((each) => (
              <option key={each} value={each}>
                {words(each)}
              </option>
            ))}
          </select>
          <Picker
            label="Find a user or group"
            entityTypes={['corpuser', 'corpGroup']}
            taken={owners.filter((owner) => owner.type === type).map(({ owner }) => owner)}
            onPick={(owner) => editing.send(ownerPatch(urn, 'add', { owner, type }))}
            onCancel={() => editing.setAdding(false)}
          />
        </>
      )}
    </Section>
  );
}

function roleOf(type: string): string {
  return words(type === 'DATAOWNER' ? 'DATA_OWNER' : type.replace(/_OWNER$|^NONE$/, ''));
}
