import { z } from 'zod';
import { parseStored, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import { changeSchema } from '#core/api';
import type { Change, ChangeWithPrevious } from '#core/events';
import type { OutgoingRecord, ReceivedRecord, Topics } from '#server/kafka-client';
import { systemMetadataOf } from '#protocols/datahub-wire';
import { decode, encode, frame, MCL_SCHEMA, unframe } from './avro/index.js';
import { bytesOf, textOf } from './generic-aspect.js';

const SEQUENCE = 'cadastre-sequence';
/** Every field of the change but its sequence and value, as JSON: an MCL has no place for most of them. */
const CHANGE = 'cadastre-change';
const VALUES_OMITTED = 'cadastre-values-omitted';

const changeHeader = changeSchema
  .omit({ sequence: true, value: true })
  .extend({ kind: changeSchema.shape.kind.extract(['aspect', 'point', 'deletePoints']) });
const mclValue = z.object({ aspect: z.object({ value: z.string() }).optional() });

/** A change as DataHub's MCL. Model, purge and trim changes have none. */
export function changeRecord(
  change: ChangeWithPrevious,
  topics: Topics,
  schemaId: number,
  sharedHeaders?: OutgoingRecord['headers'],
): OutgoingRecord | undefined {
  if (change.kind === 'model' || change.kind === 'purge' || change.kind === 'trim') return undefined;
  const { urn, aspectName, changeType, time, actor } = change;
  const record = (mcl: JsonObject, header: string, text: string): OutgoingRecord => {
    Object.assign(mcl, {
      entityType: entityTypeOf(urn),
      entityUrn: urn,
      aspectName,
      changeType,
      created: { time, actor },
    });
    const headers: Record<string, string> = { [SEQUENCE]: String(change.sequence), ...sharedHeaders };
    headers[header] = text;
    return {
      topic: change.kind === 'aspect' ? topics.versioned : topics.timeseries,
      key: urn,
      value: frame(schemaId, encode(MCL_SCHEMA, mcl)),
      headers,
      abridged: header === CHANGE ? () => withoutValues('too-large') : undefined,
    };
  };
  const withoutValues = (why: string): OutgoingRecord =>
    record({ systemMetadata: briefMetadata(change, why), headers: { [VALUES_OMITTED]: why } }, VALUES_OMITTED, why);

  if (change.value === null && changeType !== 'DELETE') return withoutValues('purged');
  try {
    return record(valuesOf(change), CHANGE, JSON.stringify(factsOf(change)));
  } catch {
    // A plugin or an import can log system metadata that does not fit the schema. That must not stop the relay.
    return withoutValues('unencodable');
  }
}

/**
 * The change that a record carries; or only its sequence, if the rest must be fetched from the coordinator; or nothing,
 * if Cadastre did not publish the record.
 */
export function readChangeRecord({ headers, value }: ReceivedRecord): Change | number | undefined {
  const sequence = Number(headers.get(SEQUENCE));
  if (!Number.isSafeInteger(sequence) || sequence < 1) return undefined;
  const facts = factsIn(headers.get(CHANGE));
  if (!facts) return sequence;
  if (facts.changeType === 'DELETE') return { ...facts, sequence, value: null };
  const aspect = value ? aspectIn(value) : undefined;
  return aspect === undefined ? sequence : { ...facts, sequence, value: aspect };
}

function factsOf(change: Change): Omit<Change, 'sequence' | 'value'> {
  const { id, previousId, kind, endsRequest, time, actor, runId, urn, aspectName, pointId } = change;
  const { changeType, version, previousSequence, systemMetadata } = change;
  // prettier-ignore
  return {
    id, previousId, kind, endsRequest, time, actor, runId, urn, aspectName, pointId,
    changeType, version, previousSequence, systemMetadata,
  };
}

function valuesOf(change: ChangeWithPrevious): JsonObject {
  const { value, previousValue, previousSystemMetadata } = change;
  return {
    aspect: genericAspect(value),
    systemMetadata: systemMetadataOf(change),
    previousAspectValue: genericAspect(previousValue),
    previousSystemMetadata: previousValue && previousSystemMetadata && parseStored(previousSystemMetadata),
  };
}

function genericAspect(json: string | null): JsonObject | null {
  return json === null ? null : { value: bytesOf(json), contentType: 'application/json' };
}

/** Only fields of bounded size: a client's own properties may be what made the record too large. */
function briefMetadata({ time, runId, version }: Change, why: string): JsonObject {
  return { lastObserved: time, runId, version: String(version), properties: { [VALUES_OMITTED]: why } };
}

function factsIn(header: string | undefined): z.output<typeof changeHeader> | undefined {
  try {
    return changeHeader.parse(JSON.parse(header ?? ''));
  } catch {
    return undefined;
  }
}

/** Reads with our own schema whatever the id says, so that following Kafka needs no schema registry. */
function aspectIn(value: Buffer): string | undefined {
  const framed = unframe(value);
  const mcl = framed && decode(MCL_SCHEMA, framed.body);
  const aspect = mcl?.ok ? mclValue.safeParse(mcl.value).data?.aspect : undefined;
  return aspect && textOf(aspect.value);
}
