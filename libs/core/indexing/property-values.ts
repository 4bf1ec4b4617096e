import type { Json, JsonObject } from '#base/json';
import { objectsIn } from './objects-in.js';

// A document holds a structured property's values as they were written, and a query reads their type from the definition. So the
// two may arrive in either order, and a new definition reindexes nothing.

export const PROPERTY_TYPE = 'structuredProperty';
export const PROPERTY_URN_PREFIX = `urn:li:${PROPERTY_TYPE}:`;
/** The URNs of the properties that an entity has. With a dot and a property's id after it, that property's values. */
export const PROPERTIES = 'structuredProperties';
/** The URNs of those whose values are numbers, for a caller who may not read the definition. */
export const NUMBER_PROPERTIES = '_numberProperties';
/** Of a definition. */
export const VALUE_TYPE = '_valueType';
export const PROPERTY_VERSION = '_propertyVersion';

export function propertyFieldName(propertyUrn: string): string {
  return `${PROPERTIES}.${propertyUrn.slice(PROPERTY_URN_PREFIX.length)}`;
}

export function isPropertyField(name: string): boolean {
  return name.startsWith(`${PROPERTIES}.`);
}

/** What an entity's assignments, or a property's definition, add to its document. A field may come more than once. */
export function propertyValues(aspects: ReadonlyMap<string, JsonObject>): [field: string, value: Json | undefined][] {
  const definition = aspects.get('propertyDefinition');
  const found: [string, Json | undefined][] = definition
    ? [
        [VALUE_TYPE, definition.valueType],
        [PROPERTY_VERSION, definition.version],
      ]
    : [];
  for (const { propertyUrn, values } of objectsIn(aspects.get(PROPERTIES)?.properties)) {
    if (typeof propertyUrn !== 'string') continue;
    for (const { string, double } of objectsIn(values)) {
      found.push([PROPERTIES, propertyUrn], [propertyFieldName(propertyUrn), string ?? Number(double)]);
      if (string === undefined) found.push([NUMBER_PROPERTIES, propertyUrn]);
    }
  }
  return found;
}
