import type { RecordType } from '#model/pdl';
import type { Model } from '#model/registry';
import type { Draft, DraftFields } from '../draft.js';
import { freeName } from '../names.js';
import { assertions } from './assertions.js';
import { columns } from './columns.js';
import { documents } from './documents.js';
import { entities } from './entities.js';
import { health } from './health.js';
import { incidents } from './incidents.js';
import type { Fields, Layer } from './layer.js';
import { lineage } from './lineage.js';
import { MUTATIONS } from './mutations/index.js';
import { properties } from './properties.js';
import { records } from './records.js';
import { searches } from './searches.js';

const LAYERS: readonly Layer[] = [
  entities,
  records,
  columns,
  properties,
  searches,
  lineage,
  assertions,
  incidents,
  health,
  documents,
  ...MUTATIONS,
];

export const DATAHUB_TYPES = LAYERS.map(({ types = '' }) => types).join('\n');

/** The types that clients name in fragments and variables, where DataHub calls them something else. */
export const DATAHUB_NAMES = new Map([
  ['schemaField', 'SchemaFieldEntity'],
  ['structuredProperty', 'StructuredPropertyEntity'],
  ['ownershipType', 'OwnershipTypeEntity'],
  ['dataType', 'DataTypeEntity'],
  ['com.linkedin.common.Siblings', 'SiblingProperties'],
  ['com.linkedin.structured.PropertyValue', 'AllowedValue'],
  ['com.linkedin.structured.StructuredPropertyValueAssignment', 'StructuredPropertiesEntry'],
]);

/** The layers know these by their type names, which no custom type may take from them. */
export function isDatahubs({ name }: RecordType): boolean {
  return name.startsWith('com.linkedin.');
}

export function addDatahubFields(model: Model, draft: Draft, names: ReadonlyMap<string, string>): void {
  draft.addObject('Mutation', new Map());
  const entitiesByType = new Map([...model.entities.values()].map((entity) => [names.get(entity.name), entity]));
  const add = (typeName: string, fieldsOf: (generated: DraftFields) => Fields | undefined): void => {
    const generated = draft.fieldsOf(typeName);
    if (!generated) throw new Error(`the model has no type ${typeName}`);
    addFields(generated, fieldsOf(generated) ?? {}, entitiesByType.get(typeName)?.aspects);
  };
  for (const { fields = {}, entityFields } of LAYERS) {
    for (const entity of model.entities.values())
      add(names.get(entity.name) ?? '', (generated) => entityFields?.(entity, generated));
    for (const [typeName, own] of Object.entries(fields)) add(typeName, () => own);
  }
}

/** An aspect that loses its name to another field stays, as `<name>Aspect`. */
function addFields(fields: DraftFields, added: Fields, aspects?: { has(name: string): boolean }): void {
  for (const [name, given] of Object.entries(added)) {
    const field = typeof given === 'string' ? fields.get(given) : given;
    if (!field) continue;
    const displaced = aspects?.has(name) && fields.get(name);
    if (displaced) fields.set(freeName(fields, `${name}Aspect`), displaced);
    fields.set(name, field);
  }
}
