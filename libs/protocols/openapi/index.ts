import { STATUS_CODES } from 'node:http';
import type { Protocol } from '#server/http';
import { DocumentController } from './document/document.controller.js';
import { modelDocument } from './document/document.js';
import { BatchReadsController } from './reads/batch-reads.controller.js';
import { EntityReadsController } from './reads/entity-reads.controller.js';
import { EventsController } from './reads/events.controller.js';
import { SpecificationsController } from './reads/specifications.controller.js';
import { TimelineController } from './reads/timeline.controller.js';
import { EntityScrollController } from './scrolls/entity-scroll.controller.js';
import { LineageScrollController } from './scrolls/lineage-scroll.controller.js';
import { RelationshipsController } from './scrolls/relationships.controller.js';
import { TimeseriesScrollController } from './scrolls/timeseries-scroll.controller.js';
import { DeletesController } from './writes/deletes.controller.js';
import { OpenApiWriter } from './writes/openapi-writer.js';
import { TraceController } from './writes/trace.controller.js';
import { V1WritesController } from './writes/v1-writes.controller.js';
import { WritesController } from './writes/writes.controller.js';

const SCROLLS = /^\/openapi\/(relationships|v[23]\/(relationship|lineage|timeseries)|v3\/entity\/scroll)\b/;
/** A read of it lists entities, and any other method writes them. */
const ENTITY_TYPE = /^\/openapi\/v[23]\/entity\/\w+\/?(\?|$)/;
/** It alone reports a rejection as 422. */
const V1_ENTITIES = /^\/openapi\/entities\/v1\b/;

/** DataHub's OpenAPI routes, and the document that describes every protocol that has a part in it. */
export const openapi: Protocol = {
  everywhere: {
    controllers: [
      BatchReadsController,
      DocumentController,
      EntityReadsController,
      EventsController,
      SpecificationsController,
    ],
  },
  coordinator: {
    controllers: [WritesController, V1WritesController, DeletesController, TraceController, TimelineController],
    providers: [OpenApiWriter],
  },
  broker: {
    controllers: [EntityScrollController, RelationshipsController, LineageScrollController, TimeseriesScrollController],
  },
  isIndexQuery: (url, method) => SCROLLS.test(url) || (['GET', 'HEAD'].includes(method) && ENTITY_TYPE.test(url)),
  document: modelDocument,
  errorReply(url, given, message) {
    const status = given === 422 && !V1_ENTITIES.test(url) ? 400 : given;
    return url.startsWith('/openapi/') ? { status, body: { error: STATUS_CODES[status], message } } : undefined;
  },
};
