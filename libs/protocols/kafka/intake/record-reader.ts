import { isUtf8 } from 'node:buffer';
import { LIMITS, ok, refused, type Result } from '#base/errors';
import { isJsonObject, parseJson, type Json } from '#base/json';
import type { Proposal, Unreadable } from '#core/events';
import { proposalsIn } from '#protocols/datahub-wire/files';
import { decode, parseSchema, unframe, type AvroSchema } from '../avro/index.js';
import { textOf } from '../generic-aspect.js';
import type { SchemaRegistry } from '../schema-registry/schema-registry.js';

/** Reads the value of a record on an intake topic: an MCP or an MCE, as Confluent-framed Avro or as JSON. */
export class RecordReader {
  private readonly schemas = new Map<number, Result<AvroSchema>>();

  constructor(private readonly registry: Pick<SchemaRegistry, 'byId'>) {}

  /** Whatever is wrong with the bytes gives an `Unreadable`. It throws only if the schema registry cannot answer. */
  async proposals(value: Buffer | null): Promise<(Proposal | Unreadable)[]> {
    const envelope = await this.envelope(value);
    return envelope.ok ? proposalsIn(envelope.value) : [{ unreadable: envelope.error }];
  }

  private async envelope(value: Buffer | null): Promise<Result<Json>> {
    if (value === null) return refused('the record is a tombstone: to delete, send a proposal with changeType DELETE');
    if (value.length > LIMITS.requestBytes)
      return refused(`the record is over the limit of ${LIMITS.requestBytes / 2 ** 20} MiB`);
    const framed = unframe(value);
    if (!framed) return readJson(value);
    const schema = await this.schema(framed.schemaId);
    if (!schema.ok) return schema;
    const decoded = decode(schema.value, framed.body);
    if (decoded.ok) return withTextAspects(decoded.value);
    return refused(`the record is not Avro of schema id ${framed.schemaId}: ${decoded.error}`);
  }

  /** An id never changes its schema, but an unknown one may be registered later. */
  private async schema(id: number): Promise<Result<AvroSchema>> {
    const cached = this.schemas.get(id);
    if (cached) return cached;
    const text = await this.registry.byId(id);
    if (text === undefined)
      return refused(`unknown schema id ${id}: does the producer use this catalog's schema registry?`);
    const schema = parseSchema(text);
    this.schemas.set(id, schema);
    return schema;
  }
}

function readJson(value: Buffer): Result<Json> {
  const neither = 'the record is neither Confluent-framed Avro nor JSON';
  if (!isUtf8(value)) return refused(`${neither}: it is not UTF-8`);
  try {
    return ok(parseJson(value.toString().replace(/^\ufeff/, '')));
  } catch (error) {
    // Only the place is passed on: the parser also quotes the text around it, which may be a secret.
    const place = / at position \d+/.exec(String(error))?.[0] ?? '';
    return refused(`${neither}: invalid JSON${place}`);
  }
}

/** In Avro an aspect is bytes that hold UTF-8; in JSON it is that text. */
function withTextAspects(envelope: Json): Result<Json> {
  if (!isJsonObject(envelope)) return ok(envelope);
  for (const name of ['aspect', 'entityKeyAspect']) {
    const aspect = envelope[name];
    if (!isJsonObject(aspect) || typeof aspect.value !== 'string') continue;
    aspect.value = textOf(aspect.value);
    if (aspect.value === undefined) return refused(`${name}.value: is not UTF-8`);
  }
  return ok(envelope);
}
