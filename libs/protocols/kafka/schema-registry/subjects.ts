import { FAILED_MCP_SCHEMA, MCE_OUTLINE, MCL_SCHEMA, MCP_SCHEMA, type AvroSchema } from '#protocols/kafka/avro';
import type { Topics } from '#server/kafka-client';
import { subjectOf } from './schema-registry.js';

/** The subjects that the built-in registry knows, each with the envelope that its schemas must be compatible with. */
export function subjectsOf(topics: Topics): ReadonlyMap<string, AvroSchema> {
  return new Map([
    [subjectOf(topics.proposals), MCP_SCHEMA],
    [subjectOf(topics.snapshots), MCE_OUTLINE],
    [subjectOf(topics.failed), FAILED_MCP_SCHEMA],
    [subjectOf(topics.versioned), MCL_SCHEMA],
    [subjectOf(topics.timeseries), MCL_SCHEMA],
  ]);
}
