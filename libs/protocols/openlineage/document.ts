import { LIMITS } from '#base/errors';
import type { JsonObject } from '#base/json';
import type { DocumentPart } from '#server/http';
import { EVENT_TYPES } from './event/schema.js';

const TAG = 'OpenLineage';
const text = { type: 'string' };
const long = { type: 'integer', format: 'int64' };
const facets = { type: 'object', description: 'By name. One that is not mapped is accepted, and not stored.' };

const ref = (name: string): JsonObject => ({ $ref: `#/components/schemas/${name}_openlineage` });
const listOf = (items: JsonObject): JsonObject => ({ type: 'array', items });
const json = (schema: JsonObject): JsonObject => ({ 'application/json': { schema } });

function record(required: JsonObject, optional: JsonObject = {}): JsonObject {
  return { type: 'object', required: Object.keys(required), properties: { ...required, ...optional } };
}

const named = { namespace: text, name: text };
const schemas = {
  Event_openlineage: {
    description: 'A run event has `run` and `job`, a job event only `job`, and a dataset event `dataset`.',
    ...record(
      { eventTime: { ...text, format: 'date-time' }, producer: text },
      {
        schemaURL: text,
        eventType: { ...text, enum: [...EVENT_TYPES] },
        run: record({ runId: text }, { facets }),
        job: record(named, { facets }),
        inputs: listOf(ref('Dataset')),
        outputs: listOf(ref('Dataset')),
        dataset: ref('Dataset'),
      },
    ),
  },
  Dataset_openlineage: record(named, { facets, inputFacets: facets, outputFacets: facets }),
  BatchReply_openlineage: record({
    status: { ...text, enum: ['success', 'partial_success'] },
    summary: record({ received: long, successful: long, failed: long }),
    failed_events: listOf(record({ index: long, reason: text, retriable: { type: 'boolean' } })),
    unchanged: { ...listOf(long), description: 'The indexes of the events that changed nothing.' },
  }),
};

/** `error` names a response of another part: errors take the shape of the protocol that the path lies in. */
function post(id: string, summary: string, body: JsonObject, reply: JsonObject, error = 'Problem_v1'): JsonObject {
  return {
    tags: [TAG],
    operationId: `${id}_openlineage`,
    summary,
    requestBody: { required: true, content: json(body) },
    responses: { 200: reply, default: { $ref: `#/components/responses/${error}` } },
  };
}

/** The outline of an event. OpenLineage's own specification describes the facets. */
export function openlineageDocument(): DocumentPart {
  const committed = { description: 'It has been committed.' };
  const batch = post(
    'postEvents',
    'Send a list of events, each of which stands alone',
    { ...listOf(ref('Event')), maxItems: LIMITS.proposalsPerRequest },
    { description: 'All but `failed_events` have been committed.', content: json(ref('BatchReply')) },
  );
  const runId = { name: 'runId', in: 'query', description: 'Logs all the changes under this run.', schema: text };
  const paths = {
    '/api/v1/lineage': { post: post('postEvent', 'Send a run, job or dataset event', ref('Event'), committed) },
    '/api/v1/lineage/batch': { post: { ...batch, parameters: [runId] } },
    '/openapi/openlineage/api/v1/lineage': {
      post: post('postDataHubEvent', "Send an event to DataHub's path", ref('Event'), committed, 'Error_v2'),
    },
  };
  return { tags: [{ name: TAG }], paths, components: { schemas } };
}
