import type { JsonObject } from '#base/json';
import { useModel } from '../api/model.js';
import { blankRecord } from '../aspect-form/blank-value.js';
import { fieldsPatch, type Edit } from '../editing/patches.js';
import { stampNow } from '../editing/stamp.js';
import type { EntityView } from '../registry/entity-view.js';
import { namingOf, type Naming } from './naming.js';

/** The naming of an entity, and the edit that sets fields of its aspect. */
export function useNamingEdit(entity: EntityView): { naming: Naming; editOf: (fields: JsonObject) => Edit } {
  const model = useModel().data;
  const naming = model && namingOf(model, entity.entityType);
  if (!naming) throw new Error(`The model keeps no name for the type ${entity.entityType}.`);
  const { aspect, nameField } = naming;
  const editOf = (fields: JsonObject): Edit => {
    if (entity.aspects.has(aspect.name)) return fieldsPatch(entity.urn, aspect.name, fields);
    // Others refer to the entity, and nobody has described it yet.
    const required = { ...blankRecord(model, aspect.record, stampNow()), ...entity.descriptionField?.required };
    return { urn: entity.urn, aspectName: aspect.name, value: { ...required, [nameField]: entity.name, ...fields } };
  };
  return { naming, editOf };
}
