import type { Json, JsonObject } from '#base/json';
import { CHANGE_TYPES, NO_RUN } from '#core/events';
import { schemaOf, type AvroSchema } from './schema.js';

// DataHub's envelopes. Names, field order and the order of union branches are all part of the wire format.

const MXE = 'com.linkedin.pegasus2avro.mxe';
const TEXT_MAP = { type: 'map', values: 'string' };

const record = (name: string, fields: JsonObject[]): JsonObject => ({ type: 'record', name, fields });
const required = (name: string, type: Json): JsonObject => ({ name, type });
const optional = (name: string, type: Json): JsonObject => ({ name, type: ['null', type], default: null });
const defaulted = (name: string, type: Json, fallback: Json): JsonObject => ({
  name,
  type: [type, 'null'],
  default: fallback,
});

const AUDIT_HEADER = 'com.linkedin.events.KafkaAuditHeader';
const auditHeader = record(AUDIT_HEADER, [
  required('time', 'long'),
  required('server', 'string'),
  optional('instance', 'string'),
  required('appName', 'string'),
  required('messageId', { type: 'fixed', name: 'com.linkedin.events.UUID', size: 16 }),
  optional('auditVersion', 'int'),
  optional('fabricUrn', 'string'),
  optional('clusterConnectionString', 'string'),
]);

const AUDIT_STAMP = 'com.linkedin.pegasus2avro.common.AuditStamp';
const auditStamp = record(AUDIT_STAMP, [
  required('time', 'long'),
  required('actor', 'string'),
  optional('impersonator', 'string'),
  optional('message', 'string'),
]);

const GENERIC_ASPECT = `${MXE}.GenericAspect`;
const genericAspect = record(GENERIC_ASPECT, [required('value', 'bytes'), required('contentType', 'string')]);

const SYSTEM_METADATA = `${MXE}.SystemMetadata`;
const systemMetadata = record(SYSTEM_METADATA, [
  defaulted('lastObserved', 'long', 0),
  defaulted('runId', 'string', NO_RUN),
  defaulted('lastRunId', 'string', NO_RUN),
  optional('pipelineName', 'string'),
  optional('registryName', 'string'),
  optional('registryVersion', 'string'),
  optional('properties', TEXT_MAP),
  optional('version', 'string'),
  optional('schemaVersion', 'long'),
  optional('aspectCreated', auditStamp),
  optional('aspectModified', AUDIT_STAMP),
]);

const changeType = {
  type: 'enum',
  name: 'com.linkedin.pegasus2avro.events.metadata.ChangeType',
  symbols: [...CHANGE_TYPES],
};

/** Avro defines a named type once, where it first occurs, so the header is given either in full or by name. */
function proposalFields(header: Json): JsonObject[] {
  return [
    optional('auditHeader', header),
    required('entityType', 'string'),
    optional('entityUrn', 'string'),
    optional('entityKeyAspect', genericAspect),
    required('changeType', changeType),
    optional('aspectName', 'string'),
    optional('aspect', GENERIC_ASPECT),
    optional('systemMetadata', systemMetadata),
    optional('headers', TEXT_MAP),
  ];
}

export const MCP_SCHEMA: AvroSchema = schemaOf(record(`${MXE}.MetadataChangeProposal`, proposalFields(auditHeader)));

export const MCL_SCHEMA: AvroSchema = schemaOf(
  record(`${MXE}.MetadataChangeLog`, [
    ...proposalFields(auditHeader),
    optional('previousAspectValue', GENERIC_ASPECT),
    optional('previousSystemMetadata', SYSTEM_METADATA),
    optional('created', AUDIT_STAMP),
  ]),
);

export const FAILED_MCP_SCHEMA: AvroSchema = schemaOf(
  record(`${MXE}.FailedMetadataChangeProposal`, [
    optional('auditHeader', auditHeader),
    required('metadataChangeProposal', record(`${MXE}.MetadataChangeProposal`, proposalFields(AUDIT_HEADER))),
    required('error', 'string'),
  ]),
);

export const PLATFORM_EVENT_SCHEMA: AvroSchema = schemaOf(
  record(`${MXE}.PlatformEvent`, [
    required('header', record(`${MXE}.PlatformEventHeader`, [required('timestampMillis', 'long')])),
    required('name', 'string'),
    required(
      'payload',
      record(`${MXE}.GenericPayload`, [required('value', 'bytes'), required('contentType', 'string')]),
    ),
  ]),
);

/** What every MCE schema has in common. A real one holds the writer's whole model, and only that can read its bytes. */
export const MCE_OUTLINE: AvroSchema = schemaOf(
  record(`${MXE}.MetadataChangeEvent`, [
    required(
      'proposedSnapshot',
      record('Snapshot', [required('urn', 'string'), required('aspects', { type: 'array', items: record('Any', []) })]),
    ),
    optional('systemMetadata', systemMetadata),
  ]),
);
