import { z } from 'zod';
import type { JsonObject } from '#base/json';
import { ROUTES, type Route } from '#core/api';
import type { DocumentPart } from '#server/http';

const TAG = 'Cadastre';
const SCHEMAS = '#/components/schemas/';

const problem = z
  .object({ type: z.string(), title: z.string(), status: z.int(), detail: z.string() })
  .meta({ id: 'Problem_v1' });

type Describe = (schema: z.ZodType) => JsonObject;

/** The routes of `/api/v1`, in OpenAPI 3.0. A schema with an id becomes a component. */
export function nativeDocument(): DocumentPart {
  const schemas: JsonObject = {};
  const describe: Describe = (schema) => {
    const { properties, definitions } = jsonSchemaOf(z.object({ schema }));
    Object.assign(schemas, definitions);
    return properties.schema;
  };
  const paths: Record<string, JsonObject> = {};
  for (const [key, route] of Object.entries<Route>(ROUTES)) {
    const [method = '', path = ''] = key.replace(/:(\w+)/g, '{$1}').split(' ');
    if (route.id) paths[path] = { ...paths[path], [method.toLowerCase()]: operationOf(path, route, describe) };
  }
  const content = { 'application/problem+json': { schema: describe(problem) } };
  const responses = { Problem_v1: { description: '`detail` names the cause.', content } };
  return { tags: [{ name: TAG }], paths, components: { schemas, responses } };
}

function operationOf(path: string, route: Route, describe: Describe): JsonObject {
  const { id, summary, query, body, reply, statuses, streams } = route;
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    description: 'Percent-encoded.',
    schema: { type: 'string' },
  }));
  const inQuery = Object.entries<z.ZodType>(query?.shape ?? {}).map(([name, parameter]) => {
    const { description, ...schema } = describe(parameter);
    return { name, in: 'query', description, schema };
  });
  const content = {
    'application/json': { schema: describe(reply) },
    ...(streams && { [streams]: { schema: { type: 'string' } } }),
  };
  const replies = Object.entries({ 200: 'OK', ...statuses }).map(
    ([status, description]) => [status, { description, content }] as const,
  );
  return {
    tags: [TAG],
    operationId: `${id}_v1`,
    summary,
    parameters: [...inPath, ...inQuery],
    requestBody: body && { required: true, content: { 'application/json': { schema: describe(body) } } },
    responses: { ...Object.fromEntries(replies), default: { $ref: '#/components/responses/Problem_v1' } },
  };
}

function jsonSchemaOf(schema: z.ZodType): { properties: { schema: JsonObject }; definitions?: JsonObject } {
  const converted = z.toJSONSchema(schema, {
    target: 'openapi-3.0',
    unrepresentable: 'any',
    override({ jsonSchema }) {
      // A reply may gain fields, and `readonly` is about TypeScript alone.
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      delete jsonSchema.readOnly;
      if (jsonSchema.type === 'integer') jsonSchema.format = 'int64';
      for (const bound of ['minimum', 'maximum'] as const)
        if (Math.abs(jsonSchema[bound] ?? 0) === Number.MAX_SAFE_INTEGER) delete jsonSchema[bound];
    },
  });
  return JSON.parse(JSON.stringify(converted).replaceAll('#/definitions/', SCHEMAS)) as ReturnType<typeof jsonSchemaOf>;
}
