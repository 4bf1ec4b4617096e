import { messageOf, ok, refused, type Result } from '#base/errors';
import { isJsonObject, isLong, parseStored, setOwn, type Json, type JsonObject } from '#base/json';
import { NO_RUN, type StoredAspect } from '#core/events';
import { expected, field, objectAt, parseAt, refuse, textField, textMapField } from './envelope.js';

const TEXTS = new Set(['runId', 'lastRunId', 'pipelineName', 'registryName', 'registryVersion']);
const LONGS = new Set(['lastObserved', 'schemaVersion']);
/** Facts of the stored change. A client that sends back what it read cannot set them. */
const ASSIGNED = new Set(['version', 'aspectCreated', 'aspectModified']);

/** Reads system metadata that was sent apart from an MCP. */
export function readSystemMetadata(sent: Json | undefined): Result<JsonObject | undefined> {
  try {
    return ok(systemMetadataIn({ systemMetadata: sent }));
  } catch (error) {
    return refused(messageOf(error));
  }
}

export function systemMetadataIn(record: JsonObject): JsonObject | undefined {
  const sent = field(record, 'systemMetadata');
  if (sent === undefined) return undefined;
  // `datahub put --run-id` sends it as a string of JSON.
  const fields = objectAt('systemMetadata', typeof sent === 'string' ? parseAt('systemMetadata', sent) : sent);
  const metadata: JsonObject = {};
  for (const name of Object.keys(fields)) {
    const value = ASSIGNED.has(name) ? undefined : checkedField(fields, name);
    if (value !== undefined) setOwn(metadata, name, value);
  }
  return metadata;
}

/** The run and pipeline of a record that is otherwise unreadable, so that its rejection can name them. */
export function runNamedIn(record: Json): JsonObject | undefined {
  const sent = isJsonObject(record) ? field(record, 'systemMetadata') : undefined;
  if (!isJsonObject(sent)) return undefined;
  const named = ['runId', 'pipelineName'].map((name) => [name, field(sent, name)] as const);
  const texts = named.filter(([, value]) => typeof value === 'string');
  return texts.length > 0 ? Object.fromEntries(texts) : undefined;
}

/** A change's system metadata as DataHub's clients read it: what was sent, with the version as a string and who wrote when. */
export function systemMetadataOf(
  stored: Pick<StoredAspect, 'systemMetadata' | 'version' | 'time' | 'actor'>,
): JsonObject {
  return {
    lastObserved: stored.time,
    runId: NO_RUN,
    lastRunId: NO_RUN,
    ...parseStored(stored.systemMetadata),
    version: String(stored.version),
    aspectModified: { time: stored.time, actor: stored.actor },
  };
}

function checkedField(fields: JsonObject, name: string): Json | undefined {
  const path = `systemMetadata.${name}`;
  if (TEXTS.has(name)) return textField(fields, name, path);
  if (name === 'properties') return textMapField(fields, name, path);
  const value = field(fields, name);
  if (value !== undefined && LONGS.has(name) && !isLong(value)) refuse(path, expected('a 64-bit integer', value));
  return value;
}
