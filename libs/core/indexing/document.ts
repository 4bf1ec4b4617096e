import { columnName } from '#base/columns';
import type { Json, JsonObject } from '#base/json';
import { groupBy } from '#base/multimap';
import { decodeUrnPart, entityTypeOf, partsOf } from '#base/urn';
import type { SearchField } from '#model/registry';
import { columnLabelValues, withoutOrphanedEdits } from './column-notes.js';
import { placeOf } from './place.js';
import { propertyValues } from './property-values.js';
import {
  ENTITY_NAME,
  ENTITY_TYPE,
  PLACE,
  URN,
  type EntitySchema,
  type SearchSchema,
  type Source,
} from './search-schema.js';

/** Every value is text, so that a long stays exact. A field without values is absent. */
export type Fields = ReadonlyMap<string, readonly string[]>;

/** What the index knows of one entity. A pure function of the model and the entity's aspects. */
export interface SearchDocument {
  readonly urn: string;
  /** Everything that it is called. The first is shown. */
  readonly names: readonly [string, ...string[]];
  readonly fields: Fields;
  readonly texts: readonly { readonly source: Source; readonly values: readonly string[] }[];
  /** The fields that no leaf holds: counts of values, and flags for having some. */
  readonly derived: readonly string[];
  /** The fields of its structured properties, or of its definition of one. */
  readonly properties: readonly string[];
  /** The product of the `weightsPerFieldValue` that apply. */
  readonly weight: number;
  readonly facets: EntitySchema['facets'];
}

/** Bounds the work that one value can cause. The stored aspect is never cut. */
const MAX_VALUE_LENGTH = 100_000;
const NEEDS_NO_ESCAPE = /^[ !#-[\]-~]*$/;
const NO_FIELDS: Fields = new Map();
const ENDS_IN_ENVIRONMENT = new Set(['dataset', 'dataFlow', 'mlModel', 'mlModelDeployment', 'mlModelGroup']);

/** Takes all of an entity's versioned aspects by name, after read mutators. Without any, it has no document. */
export function buildDocument(
  schema: SearchSchema,
  urn: string,
  stored: ReadonlyMap<string, JsonObject>,
): SearchDocument | undefined {
  const entity = schema.entities.get(entityTypeOf(urn));
  if (!entity || stored.size === 0) return undefined;
  const aspects = withoutOrphanedEdits(stored);
  const fields = new Map<string, readonly string[]>();
  const texts: { source: Source; values: string[] }[] = [];
  const derived = new Map<string, readonly string[]>();
  let weight = 1;
  let aspectName: string | undefined;
  let aspect: JsonObject | undefined;
  for (const source of entity.sources) {
    // The sources of one aspect are neighbours.
    if (source.aspectName !== aspectName) aspect = aspects.get((aspectName = source.aspectName));
    if (!aspect) continue;
    const { leaf } = source;
    const values = textsOf(leaf.valuesIn(aspect));
    addDerived(derived, leaf, values);
    if (values.length === 0) continue;
    texts.push({ source, values });
    const all = fields.get(leaf.fieldName)?.concat(values) ?? values;
    fields.set(leaf.fieldName, all.length === 1 || leaf.fieldType === 'BROWSE_PATH_V2' ? all : [...new Set(all)]);
    weight *= weightOf(leaf, values);
  }
  const properties = byField(propertyValues(aspects));
  for (const more of [derived, properties, byField(columnLabelValues(aspects))])
    for (const [field, values] of more) fields.set(field, values);
  const [name = labelOf(urn), ...otherNames] = namesIn(urn, texts);
  fields.set(URN, [urn]).set(ENTITY_TYPE, [entityTypeOf(urn)]);
  fields.set(ENTITY_NAME, [name]).set(PLACE, [JSON.stringify(placeOf(fields, aspects))]);
  return {
    urn,
    names: [name, ...otherNames],
    fields,
    texts,
    derived: [...derived.keys()],
    properties: [...properties.keys()],
    weight,
    facets: entity.facets,
  };
}

/** What to call an entity of which only the URN is known. */
export function labelOf(urn: string): string {
  const parts = partsOf(urn);
  return readableKeyPart(urn, (ENDS_IN_ENVIRONMENT.has(entityTypeOf(urn)) ? parts[1] : parts.at(-1)) ?? urn);
}

export function encodeFields(fields: Fields): string {
  let text = '';
  fields.forEach((values, name) => {
    const list = values.length === 1 ? `[${quoted(values[0] ?? '')}]` : JSON.stringify(values);
    text += `${text === '' ? '' : ','}${quoted(name)}:${list}`;
  });
  return `{${text}}`;
}

export function decodeFields(text: string): Fields {
  return new Map(Object.entries(JSON.parse(text) as Record<string, string[]>));
}

/** Starting the serialiser costs more than a short text does. */
function quoted(text: string): string {
  return NEEDS_NO_ESCAPE.test(text) ? `"${text}"` : JSON.stringify(text);
}

function textsOf(values: readonly Json[]): string[] {
  const texts: string[] = [];
  for (const value of values)
    if (typeof value !== 'object' && value !== '') texts.push(String(value).slice(0, MAX_VALUE_LENGTH).toWellFormed());
  return texts;
}

function byField(pairs: readonly (readonly [field: string, value: Json | undefined])[]): Fields {
  if (pairs.length === 0) return NO_FIELDS;
  const fields = new Map<string, string[]>();
  for (const [field, own] of groupBy(pairs, ([name]) => name)) {
    const values = textsOf(own.map(([, value]) => value ?? null));
    if (values.length > 0) fields.set(field, [...new Set(values)]);
  }
  return fields;
}

/** A `has…` flag is stored only when true, so that an entity without the aspect counts as false too. */
function addDerived(fields: Map<string, readonly string[]>, leaf: SearchField, values: readonly string[]): void {
  const { hasValuesFieldName, numValuesFieldName, fieldType } = leaf;
  if (hasValuesFieldName && (fieldType === 'BOOLEAN' ? values.includes('true') : values.length > 0))
    fields.set(hasValuesFieldName, ['true']);
  if (!numValuesFieldName) return;
  const count = fieldType === 'COUNT' && !leaf.path.includes('*') ? Number(values[0] ?? 0) : values.length;
  fields.set(numValuesFieldName, [String(Number(fields.get(numValuesFieldName)?.[0] ?? 0) + count)]);
}

function weightOf({ weightsPerFieldValue }: SearchField, values: readonly string[]): number {
  if (!weightsPerFieldValue) return 1;
  return Object.entries(weightsPerFieldValue).reduce(
    (product, [value, factor]) => (values.includes(value) ? product * factor : product),
    1,
  );
}

function namesIn(urn: string, texts: SearchDocument['texts']): Set<string> {
  const named = texts.filter(({ source }) => source.nameRank !== undefined);
  named.sort((a, b) => (a.source.nameRank ?? 0) - (b.source.nameRank ?? 0));
  const parts = partsOf(urn);
  const names = new Set<string>();
  for (const { values } of named)
    for (const name of values) names.add(parts.includes(name) ? readableKeyPart(urn, name) : name).add(name);
  return names;
}

function readableKeyPart(urn: string, part: string): string {
  return entityTypeOf(urn) === 'schemaField' ? columnName(part) : decodeUrnPart(part);
}
