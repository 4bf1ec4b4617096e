import type { Topics } from '#server/kafka-client';
import {
  FAILED_MCP_SCHEMA,
  MCE_OUTLINE,
  MCL_SCHEMA,
  MCP_SCHEMA,
  PLATFORM_EVENT_SCHEMA,
  type AvroSchema,
} from '../avro/index.js';
import { subjectOf, type SchemaRegistry } from './schema-registry.js';

/** The subjects that the built-in registry knows, each with the envelope that its schemas must be compatible with. */
export function subjectsOf(topics: Topics): ReadonlyMap<string, AvroSchema> {
  return new Map([
    [subjectOf(topics.proposals), MCP_SCHEMA],
    [subjectOf(topics.snapshots), MCE_OUTLINE],
    [subjectOf(topics.failed), FAILED_MCP_SCHEMA],
    [subjectOf(topics.versioned), MCL_SCHEMA],
    [subjectOf(topics.timeseries), MCL_SCHEMA],
    [subjectOf(topics.events), PLATFORM_EVENT_SCHEMA],
  ]);
}

/** Lets a client that has no schema of its own ask for a subject's latest. */
export async function registerEnvelopes(registry: SchemaRegistry, topics: Topics): Promise<void> {
  for (const [subject, schema] of subjectsOf(topics))
    if (schema !== MCE_OUTLINE) await registry.register(subject, schema.text);
}
