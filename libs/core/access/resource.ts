import { entityTypeOf } from '#base/urn';
import { SCHEMAS, tableIdOf, tableUrn } from '#core/tables';

/** What a grant names. */
export interface Resource {
  readonly type: string;
  readonly name: string;
}

/** Druid gives the resource type `CONFIG` to the schema `lookups`, so this stands for its resource `CONFIG`, `CONFIG`. */
export const CONFIG_URN = tableUrn({ schema: 'lookups', name: 'CONFIG' });

/** A table is Druid's resource type and its bare name. Any other entity is its type and its URN. */
export function resourceOf(urn: string): Resource {
  const id = tableIdOf(urn);
  const schema = id && SCHEMAS.get(id.schema);
  return id && schema ? { type: schema.resourceType, name: id.name } : { type: entityTypeOf(urn), name: urn };
}
