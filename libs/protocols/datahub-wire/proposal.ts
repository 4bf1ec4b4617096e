import { quote } from '#base/errors';
import { isJsonObject, type Json, type JsonObject } from '#base/json';
import { CHANGE_TYPES, type ChangeType, type PlainProposal, type Unreadable } from '#core/events';
import { expected, field, orUnreadable, refuse, textField, textMapField } from './envelope.js';
import { readGenericAspect } from './generic-aspect.js';
import { runNamedIn, systemMetadataIn } from './system-metadata.js';

/** Reads an MCP in its wire or file form. Only the envelope is judged here; the pipeline checks what it holds. */
export function readProposal(record: Json): PlainProposal | Unreadable {
  if (!isJsonObject(record)) return { unreadable: expected('a proposal, which is an object', record) };
  return orUnreadable(
    () => proposalOf(record),
    () => ({
      urn: ifText(field(record, 'entityUrn')),
      aspectName: ifText(field(record, 'aspectName')),
      systemMetadata: runNamedIn(record),
    }),
  );
}

function proposalOf(record: JsonObject): PlainProposal {
  const urn = textField(record, 'entityUrn');
  const entityKey = urn === undefined ? readGenericAspect(record, 'entityKeyAspect') : undefined;
  if (urn === undefined && entityKey === undefined) refuse('entityUrn', 'is required, unless entityKeyAspect is given');
  const changeType = changeTypeOf(record);
  return {
    urn,
    entityType: textField(record, 'entityType'),
    entityKey,
    changeType,
    aspectName: textField(record, 'aspectName'),
    value: changeType === 'DELETE' ? undefined : readGenericAspect(record, 'aspect'),
    systemMetadata: systemMetadataIn(record),
    headers: textMapField(record, 'headers'),
  };
}

function changeTypeOf(record: JsonObject): ChangeType {
  const sent = textField(record, 'changeType');
  const cause = sent === undefined ? 'is required' : `${quote(sent)} is not a change type`;
  return (
    CHANGE_TYPES.find((type) => type === sent) ??
    refuse('changeType', `${cause}; use one of ${CHANGE_TYPES.join(', ')}`)
  );
}

function ifText(value: Json | undefined): string | undefined {
  return typeof value === 'string' ? value : undefined;
}
