import type { Protocol } from '#server/http';
import { openlineageDocument } from './document.js';
import { EventReader } from './event-reader.js';
import { EventTopic } from './event-topic.js';
import { LineageController } from './lineage.controller.js';
import { RunRetention } from './run-retention.js';

/** OpenLineage's run, job and dataset events, by HTTP and from Kafka. */
export const openlineage: Protocol = {
  coordinator: { controllers: [LineageController], providers: [EventReader, EventTopic, RunRetention] },
  document: openlineageDocument,
};
