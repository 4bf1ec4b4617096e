import type { JsonObject } from '#base/json';
import type { DocumentPart } from '#server/http';

const TAG = 'Rest.li';
const text = { type: 'string' };
const long = { type: 'integer', format: 'int64' };

function content(required: string[], properties: JsonObject): JsonObject {
  return { 'application/json': { schema: { type: 'object', required, properties } } };
}

/** Rest.li's actions share a path, and OpenAPI has one operation for a path and method, so this holds one action. */
export function restliDocument(): DocumentPart {
  const post = {
    tags: [TAG],
    operationId: 'getAspectCount_restli',
    summary: 'Count the entities that have an aspect',
    parameters: [{ name: 'action', in: 'query', required: true, schema: { ...text, enum: ['getCount'] } }],
    requestBody: {
      required: true,
      content: content(['aspect'], { aspect: text, urnLike: { ...text, description: "A pattern of SQL's `LIKE`." } }),
    },
    responses: {
      200: { description: 'Of those that the caller may read.', content: content(['value'], { value: long }) },
      default: { $ref: '#/components/responses/Error_restli' },
    },
  };
  const error = {
    description: '`message` names the cause.',
    content: content(['message'], { status: long, message: text }),
  };
  return { tags: [{ name: TAG }], paths: { '/aspects': { post } }, components: { responses: { Error_restli: error } } };
}
