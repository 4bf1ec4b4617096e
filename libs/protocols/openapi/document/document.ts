import type { JsonObject } from '#base/json';
import type { Model } from '#model/registry';
import type { DocumentPart } from '#server/http';
import { CROSS_ENTITY_PATHS, CROSS_ENTITY_SCHEMAS, CROSS_ENTITY_TAG } from './cross-entity-paths.js';
import { entityPaths } from './entity-paths.js';
import { modelSchemas } from './model-schemas.js';
import { parameters } from './parameters.js';
import { json, record, text } from './parts.js';
import { schemaNames } from './schema-names.js';
import { V1_PATHS } from './v1-paths.js';
import { wrapperSchemas } from './wrapper-schemas.js';

const DESCRIPTION =
  "Cadastre's own API under `/api/v1`, and DataHub's OpenAPI routes for every entity type and aspect of the model " +
  'that this server has now. Integers may exceed 2^53, and are kept exactly.';

/** The OpenAPI 3.0 document that the parts make together. */
export function openApiDocument(parts: readonly DocumentPart[], productVersion: string): JsonObject {
  const merged = (pick: (part: DocumentPart) => JsonObject | undefined): JsonObject =>
    Object.fromEntries(parts.flatMap((part) => Object.entries(pick(part) ?? {})));
  return {
    openapi: '3.0.3',
    info: { title: 'Cadastre', version: productVersion, description: DESCRIPTION },
    servers: [{ url: '/' }],
    tags: parts.flatMap(({ tags }) => tags),
    security: [{}, { bearer: [] }, { basic: [] }],
    paths: merged(({ paths }) => paths),
    components: {
      schemas: merged(({ components }) => components.schemas),
      parameters: merged(({ components }) => components.parameters),
      responses: merged(({ components }) => components.responses),
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' }, basic: { type: 'http', scheme: 'basic' } },
    },
  };
}

/** This protocol's own part, for every entity type and aspect of the model. */
export function modelDocument(model: Model): DocumentPart {
  const names = schemaNames(model);
  const entities = [...model.entities.values()].sort((a, b) => a.name.localeCompare(b.name, 'en'));
  const ofEntities = entities.flatMap((entity) =>
    (['v3', 'v2'] as const).flatMap((version) => Object.entries(entityPaths(entity, names, version))),
  );
  return {
    tags: [{ name: CROSS_ENTITY_TAG }, ...entities.map(({ name, doc }) => ({ name, description: doc }))],
    paths: { ...CROSS_ENTITY_PATHS, ...V1_PATHS, ...Object.fromEntries(ofEntities) },
    components: {
      schemas: { ...modelSchemas(model, names), ...wrapperSchemas(model, names), ...CROSS_ENTITY_SCHEMAS },
      parameters: parameters(model, names),
      responses: { Error_v2: json('`message` names the cause.', record({ error: text, message: text })) },
    },
  };
}
