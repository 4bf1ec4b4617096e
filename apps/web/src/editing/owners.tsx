import { useState, type ReactNode } from 'react';
import type { EntityProps } from '../registry/entity-registry.js';
import type { Owner } from '../registry/entity-view.js';
import { placesOf } from '../sources/places.js';
import { StatedBy } from '../sources/stated-by.js';
import { EntityName } from '../ui/links.js';
import { words } from '../ui/names.js';
import { Picker } from './picker.js';
import { RemovableChip } from './removable-chip.js';
import { None, Section, useEditing } from './section.js';
import { ownerPatch, removeOwner } from './statement-edits.js';

export const OWNER_TYPES = ['TECHNICAL_OWNER', 'BUSINESS_OWNER', 'DATA_STEWARD'] as const;
export const OWNER_SCOPE = { entityTypes: ['corpuser', 'corpGroup'], withOwners: true };

export function Owners({ entity }: EntityProps): ReactNode {
  const { urn, owners } = entity;
  const editing = useEditing(urn);
  const [type, setType] = useState<string>(OWNER_TYPES[0]);
  const form = (
    <>
      <OwnerType value={type} onChange={setType} />
      <Picker
        label="Find a user or group"
        {...OWNER_SCOPE}
        taken={owners.filter((owner) => owner.type === type).map(({ owner }) => owner)}
        onPick={({ urn: owner, name }) =>
          editing.send(`add the owner “${name}” to ${entity.name}`, [ownerPatch(urn, 'add', { owner, type })])
        }
        onCancel={() => editing.setAdding(false)}
      />
    </>
  );
  return (
    <Section title="Owners" opener={{ label: 'Add owner' }} editing={editing} form={form}>
      {owners.map((owner) => (
        <div className="row owner" key={[owner.owner, owner.type, owner.typeUrn].join(' ')}>
          <RemovableChip
            urn={owner.owner}
            blocker={editing.blocker}
            onRemove={(name) => editing.send(`remove the owner “${name}” from ${entity.name}`, removeOwner(owner))}
          />
          <span className="muted small ellipsis">
            {owner.type === 'CUSTOM' && owner.typeUrn ? <EntityName urn={owner.typeUrn} /> : roleOf(owner.type)}
          </span>
        </div>
      ))}
      {owners.length === 0 && <None />}
      <StatedBy
        entity={entity}
        items={owners.map(({ owner, type, typeUrn, from }) => ({
          name: <EntityName urn={owner} />,
          from,
          pathIn: () => ['owners', keyOf({ owner, type, typeUrn })],
        }))}
        removals={{ places: placesOf(entity, 'ownership'), listIn: () => ['owners'], editing }}
      />
    </Section>
  );
}

export function OwnerType({ value, onChange }: { value: string; onChange: (type: string) => void }): ReactNode {
  return (
    <select aria-label="Kind of owner" value={value} onChange={({ target }) => onChange(target.value)}>
      {OWNER_TYPES.map((each) => (
        <option key={each} value={each}>
          {words(each)}
        </option>
      ))}
    </select>
  );
}

/** As `?sources=true` names an owner. Every custom role has one of these two types. */
function keyOf({ owner, type, typeUrn }: Owner): string {
  return [owner, type, ...(typeUrn && (type === 'CUSTOM' || type === 'NONE') ? [typeUrn] : [])].join(' ');
}

function roleOf(type: string): string {
  return words(type === 'DATAOWNER' ? 'DATA_OWNER' : type.replace(/_OWNER$|^NONE$/, ''));
}
