import { memberOf } from '#base/json';
import type { Field } from '#model/pdl';
import type { AspectSchema, ModelSchema } from '../api/model.js';
import type { EntityEntry } from '../registry/entity-registry.js';

/** Where the model keeps the name of an entity type, and its place in a hierarchy. */
export interface Naming {
  readonly aspect: AspectSchema;
  readonly nameField: string;
  readonly parent?: { readonly field: string; readonly entityTypes: readonly string[] };
}

function isDisplayName({ properties }: Field): boolean {
  const aliases = memberOf(properties?.Searchable, 'fieldNameAliases');
  return Array.isArray(aliases) && aliases.includes('_entityName');
}

export function namingOf(model: ModelSchema, entityType: string): Naming | undefined {
  const aspects = model.aspectsOf(entityType).filter(({ timeseries }, at) => at > 0 && !timeseries);
  const named = (test: (field: Field) => boolean): Naming[] =>
    aspects.flatMap((aspect) => aspect.record.fields.filter(test).map(({ name }) => ({ aspect, nameField: name })));
  const [naming] = [...named(isDisplayName), ...named(({ name }) => name === 'name')];
  const parent = naming?.aspect.relationships.find(({ name, path }) => name === 'IsPartOf' && path.length === 1);
  return naming && { ...naming, parent: parent && { field: parent.path.join(), entityTypes: parent.entityTypes } };
}

/** Whether people create, rename, move and retire the type. Unless the registry says, those of a custom model are theirs. */
export function isCurated(model: ModelSchema, entityType: string, { curated }: EntityEntry): boolean {
  const [key] = model.aspectsOf(entityType);
  return curated ?? (key !== undefined && !/^(com\.linkedin|io\.cadastre)\./.test(key.record.name));
}
