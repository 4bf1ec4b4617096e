import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EntityProps } from '../registry/entity-registry.js';
import { placesOf } from '../sources/places.js';
import { SourceDomain } from '../sources/source-domain.js';
import { StatedBy } from '../sources/stated-by.js';
import { EntityName } from '../ui/links.js';
import { Picker } from './picker.js';
import { RemovableChip } from './removable-chip.js';
import { None, Section, useEditing } from './section.js';
import { assignDomain, removeDomain } from './statement-edits.js';

export function Domain({ entity }: EntityProps): ReactNode {
  const { domains } = entity;
  const editing = useEditing(entity.urn);
  const picker = (
    <Picker
      label="Find a domain"
      entityTypes={['domain']}
      taken={domains.length === 1 ? domains.map(({ urn }) => urn) : []}
      onPick={({ urn, name }) =>
        editing.send(`put ${entity.name} in the domain “${name}”`, assignDomain(entity.urn, domains, urn))
      }
      onCancel={() => editing.setAdding(false)}
    />
  );
  const opener = { label: 'Set domain', icon: domains.length > 0 ? Pencil : undefined };
  return (
    <Section title="Domain" opener={opener} editing={editing} form={picker}>
      <div className="chips">
        {domains.map((domain) => (
          <RemovableChip
            key={domain.urn}
            urn={domain.urn}
            blocker={editing.blocker}
            onRemove={(name) => editing.send(`take ${entity.name} out of the domain “${name}”`, removeDomain(domain))}
          />
        ))}
        {domains.length === 0 && <None />}
      </div>
      <StatedBy
        entity={entity}
        items={domains.map(({ urn, from }) => ({ name: <EntityName urn={urn} />, from, pathIn: () => ['domains'] }))}
      />
      <SourceDomain places={placesOf(entity, 'domains')} subjectName={entity.name} editing={editing} />
    </Section>
  );
}
