import type { Json, JsonObject } from '#base/json';

/** The pieces that the document is written in. Each is plain OpenAPI 3.0. */
export type Schema = JsonObject;
export type Paths = Record<string, Record<string, JsonObject>>;

export const text: Schema = { type: 'string' };
export const flag: Schema = { type: 'boolean' };
export const long: Schema = { type: 'integer', format: 'int64' };
export const anyObject: Schema = { type: 'object' };

export const ref = (name: string): Schema => ({ $ref: `#/components/schemas/${name}` });
export const listOf = (items: Schema): Schema => ({ type: 'array', items });
export const mapOf = (values: Schema): Schema => ({ type: 'object', additionalProperties: values });
export const oneOfTexts = (...symbols: readonly string[]): Schema => ({ type: 'string', enum: [...symbols] });

/** A name that ends in `?` is optional. */
export function record(fields: Record<string, Schema>): Schema {
  const required = Object.keys(fields).filter((name) => !name.endsWith('?'));
  const properties = Object.entries(fields).map(([name, schema]): [string, Json] => [name.replace(/\?$/, ''), schema]);
  return { type: 'object', ...(required.length > 0 && { required }), properties: Object.fromEntries(properties) };
}

/** OpenAPI 3.0 ignores whatever stands beside a `$ref`. */
export function annotated(schema: Schema, notes: JsonObject): Schema {
  const given = Object.fromEntries(Object.entries(notes).filter(([, note]) => note !== undefined));
  if (Object.keys(given).length === 0) return schema;
  return schema.$ref ? { allOf: [schema], ...given } : { ...schema, ...given };
}

export function inQuery(name: string, schema: Schema, description?: string): JsonObject {
  return {
    name: name.replace(/!$/, ''),
    in: 'query',
    ...(name.endsWith('!') && { required: true }),
    description,
    schema,
  };
}

export function inPath(name: string, description?: string): JsonObject {
  return { name, in: 'path', required: true, description, schema: text };
}

export const parameter = (name: string): JsonObject => ({ $ref: `#/components/parameters/${name}` });

export function json(description: string, schema: Schema): JsonObject {
  return { description, content: { 'application/json': { schema } } };
}

export interface Operation {
  readonly tag: string;
  readonly id: string;
  readonly summary: string;
  readonly parameters?: JsonObject[];
  readonly body?: Schema;
  /** By status. Every other status has the body `Error_v2`. */
  readonly replies: Record<number, JsonObject>;
}

export function operationOf({ tag, id, summary, parameters, body, replies }: Operation): JsonObject {
  return {
    tags: [tag],
    operationId: id,
    summary,
    parameters,
    requestBody: body && { required: true, content: { 'application/json': { schema: body } } },
    responses: { ...replies, default: { $ref: '#/components/responses/Error_v2' } },
  };
}
