import type { JsonObject } from '#base/json';
import type { Model } from '#model/registry';
import { CROSS_ENTITY_PATHS, CROSS_ENTITY_SCHEMAS, CROSS_ENTITY_TAG } from './cross-entity-paths.js';
import { entityPaths } from './entity-paths.js';
import { modelSchemas } from './model-schemas.js';
import { NATIVE_PATHS, NATIVE_TAG } from './native-paths.js';
import { NATIVE_SCHEMAS } from './native-schemas.js';
import { parameters } from './parameters.js';
import { json, record, ref, text } from './parts.js';
import { schemaNames } from './schema-names.js';
import { wrapperSchemas } from './wrapper-schemas.js';

const DESCRIPTION =
  "Cadastre's own API under `/api/v1`, and DataHub's OpenAPI routes for every entity type and aspect of the model " +
  'that this server has now. Integers may exceed 2^53, and are kept exactly.';

/** The OpenAPI 3.0 document of a server that serves this model. */
export function openApiDocument(model: Model, productVersion: string): JsonObject {
  const names = schemaNames(model);
  const entities = [...model.entities.values()].sort((a, b) => a.name.localeCompare(b.name, 'en'));
  const ofEntities = entities.flatMap((entity) =>
    (['v3', 'v2'] as const).flatMap((version) => Object.entries(entityPaths(entity, names, version))),
  );
  return {
    openapi: '3.0.3',
    info: { title: 'Cadastre', version: productVersion, description: DESCRIPTION },
    servers: [{ url: '/' }],
    tags: [
      { name: NATIVE_TAG },
      { name: CROSS_ENTITY_TAG },
      ...entities.map(({ name, doc }) => ({ name, description: doc })),
    ],
    security: [{}, { bearer: [] }, { basic: [] }],
    paths: { ...NATIVE_PATHS, ...CROSS_ENTITY_PATHS, ...Object.fromEntries(ofEntities) },
    components: {
      schemas: {
        ...modelSchemas(model, names),
        ...wrapperSchemas(model, names),
        ...CROSS_ENTITY_SCHEMAS,
        ...NATIVE_SCHEMAS,
      },
      parameters: parameters(model, names),
      responses: {
        Error_v2: json('`message` names the cause.', record({ error: text, message: text })),
        Problem_v1: {
          description: '`detail` names the cause.',
          content: { 'application/problem+json': { schema: ref('Problem_v1') } },
        },
      },
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' }, basic: { type: 'http', scheme: 'basic' } },
    },
  };
}
