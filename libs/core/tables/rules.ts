import type { Json } from '#base/json';
import { checkedColumn, readColumns } from './columns.js';
import { checkDatasource } from './datasource.js';
import { checkedExternal } from './external.js';
import { invalid, merged, objectAt, requireFinite, textAt } from './input.js';
import type { TableSpec } from './spec.js';
import { requireWritableSchema } from './table-id.js';

/** Checks a spec for a schema, and gives it as it is stored and returned. Throws a `Failure` that names the first fault. */
export function readSpec(schema: string, sent: Json | undefined): TableSpec {
  const type = requireWritableSchema(schema);
  const spec = objectAt('the spec', sent);
  if (spec.type !== type) invalid('type', `must be "${type}" in the schema "${schema}"`);
  const properties = merged({}, objectAt('properties', spec.properties ?? {}));
  const columns = readColumns(spec.columns).map((column) => checkedColumn(column, type));
  if (properties.description !== undefined) textAt('properties.description', properties.description);
  if (type === 'datasource') checkDatasource(properties);
  const stored = type === 'extern' ? checkedExternal(properties, columns.length > 0) : properties;
  for (const [key, value] of Object.entries(stored)) requireFinite(`properties.${key}`, value);
  return { type, properties: stored, columns };
}
