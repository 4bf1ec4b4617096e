import { Pencil, X } from 'lucide-react';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import type { Statements } from '#core/api';
import type { EntityProps } from '../registry/entity-registry.js';
import { usePreview } from '../registry/use-entity.js';
import { placesOf } from '../sources/places.js';
import { StatedBy } from '../sources/stated-by.js';
import { IconButton } from '../ui/controls.js';
import { EntityLink, EntityName, LinkedText } from '../ui/links.js';
import { Picker } from './picker.js';
import { None, Section, useEditing, type Editing } from './section.js';
import { patchAt } from './statement-edits.js';

const PropertyDialog = lazy(() => import('../authoring/property-dialog.js'));

export function StructuredProperties({ entity }: EntityProps): ReactNode {
  const properties = entity.structuredProperties;
  const editing = useEditing(entity.urn);
  const [opened, setOpened] = useState<string>();
  const picker = (
    <Picker
      label="Find a property"
      entityTypes={['structuredProperty']}
      filter={[`entityTypes:urn:li:entityType:datahub.${entity.entityType}`]}
      onPick={({ urn }) => {
        editing.setAdding(false);
        setOpened(urn);
      }}
      onCancel={() => editing.setAdding(false)}
    />
  );
  return (
    <>
      <Section
        title="Structured properties"
        opener={{ label: 'Set a structured property' }}
        editing={editing}
        form={picker}
      >
        {properties.map((property, at) => (
          <Property
            key={at}
            entity={entity}
            property={property}
            editing={editing}
            onOpen={() => setOpened(property.urn)}
          />
        ))}
        {properties.length === 0 && <None />}
        <StatedBy
          entity={entity}
          items={properties.map(({ urn, from }) => ({
            name: <EntityName urn={urn} />,
            from,
            pathIn: () => ['properties', urn],
          }))}
          removals={{ places: placesOf(entity, 'structuredProperties'), listIn: () => ['properties'], editing }}
        />
      </Section>
      <Suspense>
        {opened && <PropertyDialog entity={entity} urn={opened} onClose={() => setOpened(undefined)} />}
      </Suspense>
    </>
  );
}

interface PropertyProps extends EntityProps {
  readonly property: Statements['structuredProperties'][number];
  readonly editing: Editing;
  readonly onOpen: () => void;
}

function Property({ entity, property: { urn, values, from }, editing, onOpen }: PropertyProps): ReactNode {
  const { name } = usePreview(urn);
  const removal = from.map((place) => patchAt(place, 'remove', ['properties', urn]));
  return (
    <div className="assigned-property">
      <div className="row">
        <h3 className="grow">
          <EntityLink urn={urn} bare />
        </h3>
        <IconButton icon={Pencil} label={`Edit ${name}`} blocker={editing.blocker} onClick={onOpen} />
        <IconButton
          icon={X}
          label={`Remove ${name}`}
          blocker={editing.blocker}
          onClick={() => editing.send(`remove “${name}” from ${entity.name}`, removal)}
        />
      </div>
      {values.map((value, at) => (
        <div key={at}>
          <LinkedText text={String(value)} />
        </div>
      ))}
    </div>
  );
}
