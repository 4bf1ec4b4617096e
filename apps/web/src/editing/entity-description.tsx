import type { ReactNode } from 'react';
import type { Field } from '#model/pdl';
import { isEditable } from '#core/profile';
import type { AspectSchema } from '../api/model.js';
import { useRegistry, type EntityProps } from '../registry/entity-registry.js';
import type { DescriptionField, EntityView } from '../registry/entity-view.js';
import { isEditableProperties } from '../registry/shared-mapping.js';
import { entityCover } from '../sources/covers.js';
import { DescriptionSource } from '../sources/description-source.js';
import { placesOf } from '../sources/places.js';
import { Description } from './description.js';
import { writeOver } from './description-editor.js';
import { fieldsPatch } from './patches.js';
import type { Write } from './save.js';

type Writable = DescriptionField & Pick<Field, 'optional'>;

export function EntityDescription({ entity, schemas }: EntityProps & { schemas: readonly AspectSchema[] }): ReactNode {
  const { writeDescription } = useRegistry().get(entity.entityType);
  const writable = writableDescription(entity, schemas);
  const coversSource = isEditable(writable?.aspectName ?? '');
  // A text that a person has removed in place may still have a source's under it.
  const from = entity.describedIn ?? (writable && !coversSource ? placesOf(entity, writable.aspectName) : []);
  return (
    <Description
      entity={entity}
      subjectName={entity.name}
      coversSource={isEditableProperties(writable?.aspectName ?? '')}
      textOf={({ description }) => description}
      write={writable && (writeDescription ?? ((latest, text) => writeField(latest, writable, text)))}
    >
      <DescriptionSource
        entity={entity}
        subjectName={entity.name}
        from={from}
        field={from[0]?.aspect === writable?.aspectName && writable ? writable.field : 'description'}
        cover={entityCover(entity)}
      />
    </Description>
  );
}

/** The text goes where the one that shows is stored, if that is this field under any name of the asset. */
function writeField(latest: EntityView, { aspectName, field, required, optional }: Writable, text: string): Write {
  const holders = latest.describedIn?.filter(({ aspect }) => aspect === aspectName).map(({ urn }) => urn) ?? [];
  const urns = holders.length === 0 && text ? [latest.urn] : holders;
  const fields = { ...(!latest.aspects.has(aspectName) && required), [field]: text || (optional ? undefined : '') };
  return writeOver(
    latest,
    urns.map((urn) => fieldsPatch(urn, aspectName, fields)),
  );
}

/** The type's editable aspect if it has one; else where the mapping found the description, if the schema has that field. */
function writableDescription({ descriptionField }: EntityView, schemas: readonly AspectSchema[]): Writable | undefined {
  const editable = schemas.find(({ name }) => isEditableProperties(name));
  const wanted = editable ? { aspectName: editable.name, field: 'description' } : descriptionField;
  const fields = schemas.find(({ name }) => name === wanted?.aspectName)?.record.fields;
  const declared = fields?.find(({ name }) => name === wanted?.field);
  return wanted && declared && { ...wanted, optional: declared.optional };
}
