import type { ReactNode } from 'react';
import type { AspectSchema } from '../api/model.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { placesOf } from '../sources/places.js';
import { Domain } from './domain.js';
import { Labels } from './labels.js';
import { Links } from './links.js';
import { Owners } from './owners.js';
import { LABELS, type LabelKind } from './statement-edits.js';
import { StructuredProperties } from './structured-properties.js';

/** Offers what the model allows this entity type, so a custom type with `ownership` gets owners. */
export function EditableSections({ entity, schemas }: EntityProps & { schemas: readonly AspectSchema[] }): ReactNode {
  const allows = (name: string): boolean => entity.aspects.has(name) || schemas.some((schema) => schema.name === name);
  const labels = (kind: LabelKind): ReactNode =>
    allows(LABELS[kind].aspect) && (
      <Labels
        entity={entity}
        subject={{ urn: entity.urn }}
        subjectName={entity.name}
        kind={kind}
        labels={entity[LABELS[kind].list]}
        places={placesOf(entity, LABELS[kind].aspect)}
      />
    );
  return (
    <>
      {allows('ownership') && <Owners entity={entity} />}
      {labels('tag')}
      {labels('glossaryTerm')}
      {allows('domains') && <Domain entity={entity} />}
      {allows('structuredProperties') && <StructuredProperties entity={entity} />}
      {allows('institutionalMemory') && <Links entity={entity} />}
    </>
  );
}
