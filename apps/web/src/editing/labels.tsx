import type { ReactNode } from 'react';
import type { Label, Place } from '#core/api';
import type { EntityProps } from '../registry/entity-registry.js';
import { StatedBy } from '../sources/stated-by.js';
import { EntityName } from '../ui/links.js';
import { words } from '../ui/names.js';
import type { Edit } from './patches.js';
import { Picker, type Choice, type Creator } from './picker.js';
import { RemovableChip } from './removable-chip.js';
import { None, Section, useEditing } from './section.js';
import {
  addLabel,
  labelPath,
  LABELS,
  newTag,
  removeLabel,
  setRetired,
  type LabelKind,
  type Subject,
} from './statement-edits.js';

interface LabelsProps extends EntityProps {
  /** Where new ones go. */
  readonly subject: Subject;
  readonly subjectName: string;
  readonly kind: LabelKind;
  readonly labels: readonly Label[];
  /** Where a removal may be held against a source. */
  readonly places: readonly Place[];
}

/** The tags or the terms of an entity or a column. */
export function Labels({ entity, subject, subjectName, kind, labels, places }: LabelsProps): ReactNode {
  const editing = useEditing(subject.urn);
  const { noun } = LABELS[kind];
  const add = ({ urn, name }: Choice, ...first: Edit[]): void =>
    editing.send(`add the ${noun} “${name}” to ${subjectName}`, [...first, addLabel(subject, kind, urn)]);
  const tagCreator: Creator = {
    urnOf: (name) => newTag(name).urn,
    create: (name) => add({ urn: newTag(name).urn, name }, newTag(name)),
    restore: (tag) => add(tag, setRetired(tag.urn, false)),
  };
  const picker = (
    <Picker
      label={`Find a ${noun}`}
      entityTypes={[kind]}
      taken={labels.map(({ urn }) => urn)}
      onPick={add}
      creator={kind === 'tag' ? tagCreator : undefined}
      onCancel={() => editing.setAdding(false)}
    />
  );
  return (
    <Section title={`${words(noun)}s`} opener={{ label: `Add ${noun}` }} editing={editing} form={picker}>
      <div className="chips">
        {labels.map((label) => (
          <RemovableChip
            key={label.urn}
            urn={label.urn}
            blocker={editing.blocker}
            onRemove={(name) =>
              editing.send(`remove the ${noun} “${name}” from ${subjectName}`, removeLabel(kind, label))
            }
          />
        ))}
        {labels.length === 0 && <None />}
      </div>
      <StatedBy
        entity={entity}
        items={labels.map(({ urn, from }) => ({
          name: <EntityName urn={urn} />,
          from,
          pathIn: (place) => labelPath(place, kind, urn),
        }))}
        removals={{ places, listIn: (place) => labelPath(place, kind, '').slice(0, -1), editing }}
      />
    </Section>
  );
}
