import { stringifyJson, type JsonObject } from '#base/json';
import { invalid, jsonAt } from './input.js';
import type { TableMetadata, TableSpec } from './spec.js';
import type { TableId } from './table-id.js';

type Texts = Record<string, string>;

/** The fields of `druidTableSpec` that a spec is made of. PDL has no type for free JSON, so properties are JSON text. */
export type SpecAspect = {
  readonly type: string;
  readonly description?: string;
  readonly properties?: Texts;
  readonly columns?: { type?: string; name: string; dataType?: string; properties?: Texts }[];
  readonly creationTime?: number;
  readonly updateTime?: number;
};

export function aspectOf({ type, properties: { description, ...properties }, columns }: TableSpec): SpecAspect {
  return {
    type,
    ...(typeof description === 'string' && { description }),
    properties: toTexts(properties),
    columns: columns.map(({ type, name, dataType, properties }) => ({
      ...(type !== undefined && { type }),
      name,
      ...(dataType !== undefined && { dataType }),
      ...(properties && { properties: toTexts(properties) }),
    })),
  };
}

/** Throws a `Failure` if a property is not JSON text, which no stored value can cause. */
export function specOf({ type, description, properties = {}, columns = [] }: SpecAspect): TableSpec {
  if (Object.hasOwn(properties, 'description')) invalid('properties.description', 'belongs in the field "description"');
  return {
    type,
    properties: { ...(description !== undefined && { description }), ...fromTexts('properties', properties) },
    columns: columns.map(({ type, name, dataType, properties }, at) => ({
      type,
      name,
      dataType,
      properties: properties && fromTexts(`columns[${at}].properties`, properties),
    })),
  };
}

/** A stored `druidTableSpec` as Druid's API shows it. */
export function metadataOf(id: TableId, stored: JsonObject): TableMetadata {
  const aspect = stored as SpecAspect;
  const { updateTime = 0, creationTime = updateTime } = aspect;
  return { id, creationTime, updateTime, state: 'ACTIVE', spec: specOf(aspect) };
}

function toTexts(properties: JsonObject): Texts {
  return Object.fromEntries(Object.entries(properties).map(([key, value]) => [key, stringifyJson(value)]));
}

function fromTexts(path: string, texts: Texts): JsonObject {
  return Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, jsonAt(`${path}.${key}`, text)]));
}
