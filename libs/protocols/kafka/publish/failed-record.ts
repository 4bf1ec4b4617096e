import { LIMITS } from '#base/errors';
import { parseStored, stringifyJson, type Json, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { StoredRejection } from '#core/catalog';
import type { Proposal } from '#core/events';
import type { OutgoingRecord } from '#server/kafka-client';
import { encode, FAILED_MCP_SCHEMA, frame } from '../avro/index.js';
import { bytesOf } from '../generic-aspect.js';

/** A rejection as DataHub's FailedMetadataChangeProposal. What could not be read travels as the aspect of a placeholder. */
export function failedRecord(rejection: StoredRejection, topic: string, schemaId: number): OutgoingRecord {
  const { id, urn, origin, reason, proposal } = rejection;
  const where = origin ? `${origin.topic} partition ${origin.partition} offset ${origin.offset}: ` : '';
  const headers = {
    'cadastre-rejection': String(id),
    ...(origin && {
      'cadastre-topic': origin.topic,
      'cadastre-partition': String(origin.partition),
      'cadastre-offset': origin.offset,
    }),
  };
  const record = (metadataChangeProposal: JsonObject, more?: Record<string, string>): OutgoingRecord => ({
    topic,
    key: urn || null,
    value: frame(schemaId, encode(FAILED_MCP_SCHEMA, { metadataChangeProposal, error: where + reason })),
    headers: { ...headers, ...more },
  });
  const abridged = (): OutgoingRecord =>
    record(placeholder({ ...rejection, raw: null }), { 'cadastre-values-omitted': 'too-large' });
  try {
    if (proposal !== null) return { ...record(mcpOf(parseStored(proposal) as unknown as Proposal)), abridged };
  } catch {
    // Whatever had it rejected may also keep it from fitting the schema.
  }
  const isProposalCut = proposal !== null && !isJson(proposal);
  const raw = rejection.raw ?? (isProposalCut ? Buffer.from(proposal) : null);
  const isCut = rejection.raw ? rejection.raw.length === LIMITS.rejectedBytes : isProposalCut;
  return { ...record(placeholder({ ...rejection, raw }), isCut ? { 'cadastre-truncated': 'true' } : {}), abridged };
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function placeholder({ urn, aspectName, raw }: StoredRejection): JsonObject {
  return {
    entityType: entityTypeOf(urn) || 'unknown',
    entityUrn: urn || null,
    changeType: 'UPSERT',
    aspectName: aspectName || null,
    aspect: raw && { value: raw.toString('latin1'), contentType: 'application/octet-stream' },
  };
}

function mcpOf({
  urn,
  entityType,
  entityKey,
  changeType,
  aspectName,
  value,
  systemMetadata,
  headers,
}: Proposal): JsonObject {
  return {
    entityType: entityType ?? entityTypeOf(urn ?? ''),
    entityUrn: urn,
    entityKeyAspect: genericAspect(entityKey, 'application/json'),
    changeType,
    aspectName,
    aspect: genericAspect(value, changeType === 'PATCH' ? 'application/json-patch+json' : 'application/json'),
    systemMetadata,
    headers,
  };
}

function genericAspect(value: Json | undefined, contentType: string): JsonObject | null {
  return value === undefined ? null : { value: bytesOf(stringifyJson(value)), contentType };
}
