import { EVENT_TOPICS } from '../reads/events.controller.js';
import { CROSS_ENTITY_TAG } from './cross-entity-paths.js';
import {
  annotated,
  flag,
  inPath,
  inQuery,
  json,
  listOf,
  long,
  mapOf,
  oneOfTexts,
  operationOf,
  record,
  text,
  type Paths,
} from './parts.js';

const typed = annotated(record({ __type: text }), {
  additionalProperties: true,
  description: 'An aspect, named by `__type`. In a union, a record is named the same way and any other value is bare.',
});
const storage = record({ writeStatus: oneOfTexts('ACTIVE_STATE', 'ERROR'), 'writeMessage?': text });
const off = { ...flag, default: false };

export const V1_PATHS: Paths = {
  '/openapi/entities/v1': {
    post: operationOf({
      tag: CROSS_ENTITY_TAG,
      id: 'upsertAspects_v1',
      summary: 'Write aspects, as the Java client does',
      parameters: [
        inQuery('async', off),
        inQuery('createIfNotExists', off, 'Refuses an aspect that exists.'),
        inQuery('createEntityIfNotExists', off, 'Refuses an entity that exists.'),
      ],
      body: listOf(record({ entityType: text, 'entityUrn?': text, 'entityKeyAspect?': typed, aspect: typed })),
      replies: {
        200: json('An empty list, for an asynchronous or empty request.', listOf(text)),
        201: json('The URNs that were written.', listOf(text)),
      },
    }),
  },
  '/openapi/v1/events/poll': {
    get: operationOf({
      tag: CROSS_ENTITY_TAG,
      id: 'pollEvents_v1',
      summary: "Read the topics of DataHub's actions without Kafka",
      parameters: [
        { ...inQuery('topic', oneOfTexts(...EVENT_TOPICS)), required: true },
        inQuery('offsetId', text, 'From the reply before. Without it, the head of the log.'),
        inQuery('limit', { ...long, default: 100 }),
        inQuery('pollTimeoutSeconds', { ...long, default: 10 }),
        inQuery('lookbackWindowDays', long, 'Where to start without an offset.'),
      ],
      replies: {
        200: json(
          'Each value is JSON text.',
          record({ offsetId: text, count: long, events: listOf(record({ contentType: text, value: text })) }),
        ),
      },
    }),
  },
  '/openapi/v1/trace/write/{traceId}': {
    post: operationOf({
      tag: CROSS_ENTITY_TAG,
      id: 'traceWrite_v1',
      summary: 'Learn which aspects of an asynchronous write were rejected',
      parameters: [
        inPath('traceId', "The `traceparent` header of the write's reply, or the id in it."),
        inQuery('onlyIncludeErrors', { ...flag, default: true }),
      ],
      body: annotated(mapOf(listOf(text)), { description: 'The names of the aspects that were sent, by URN.' }),
      replies: {
        200: json(
          'By URN and aspect.',
          mapOf(mapOf(record({ success: flag, primaryStorage: storage, searchStorage: storage }))),
        ),
      },
    }),
  },
};
