import { z } from 'zod';
import { isJsonObject, type Json, type JsonObject } from '#base/json';
import { parseUrn } from '#base/urn';
import type { AspectSpec, EntitySpec } from '#model/registry';
import { parseInput } from '#core/api';
import type { ChangeType, PlainProposal, Unreadable } from '#core/events';
import { readSystemMetadata } from '#protocols/datahub-wire';
import { findAspect } from '../path-names.js';

const entityRequests = z.array(z.looseObject({ urn: z.string() }));
const headersSchema = z.record(z.string(), z.string()).nullish();

/** `[{urn, <aspect>: {value, systemMetadata, headers}}]`. An entity without aspects asks for its key alone. */
export function proposalsIn(body: unknown, entity: EntitySpec, changeType: ChangeType): (PlainProposal | Unreadable)[] {
  parseInput(entityRequests, body);
  return (body as (JsonObject & { urn: string })[]).flatMap(({ urn, ...aspects }) => {
    const sent = Object.entries(aspects).filter(([, wrapper]) => wrapper !== null);
    if (sent.length === 0) return [keyProposal(entity, urn)];
    return sent.map(([name, wrapper]) =>
      proposalIn(wrapper, {
        urn,
        entityType: entity.name,
        aspectName: findAspect(entity, name)?.name ?? name,
        changeType,
      }),
    );
  });
}

/** `{value, systemMetadata, headers}`. */
export function proposalIn(wrapper: Json | undefined, target: PlainProposal): PlainProposal | Unreadable {
  const unreadable = (why: string): Unreadable => ({
    urn: target.urn,
    aspectName: target.aspectName,
    unreadable: `${target.aspectName}: ${why}`,
  });
  if (!isJsonObject(wrapper) || wrapper.value == null) return unreadable('expected {"value": ...}');
  const systemMetadata = readSystemMetadata(wrapper.systemMetadata);
  if (!systemMetadata.ok) return unreadable(systemMetadata.error);
  const headers = headersSchema.safeParse(wrapper.headers);
  if (!headers.success) return unreadable('headers: expected an object of strings');
  return { ...target, value: wrapper.value, systemMetadata: systemMetadata.value, headers: headers.data ?? undefined };
}

/** A patch, and in v2 an aspect, may come bare or in `{value}`. A field of the aspect's own that is named `value` is no wrapper. */
export function wrapped(body: Json | undefined, { record }: AspectSpec): Json | undefined {
  if (!isJsonObject(body)) return { value: body };
  const hasOwnValue = record.fields.some(({ name }) => name === 'value');
  const isWrapper = hasOwnValue
    ? isJsonObject(body.value) && Object.keys(body).every((key) => ['value', 'systemMetadata', 'headers'].includes(key))
    : 'value' in body;
  return isWrapper ? body : { value: body };
}

function keyProposal(entity: EntitySpec, urn: string): PlainProposal | Unreadable {
  const parsed = parseUrn(urn);
  const key = parsed.ok ? entity.keyOf(parsed.value) : parsed;
  const target = { urn, entityType: entity.name, aspectName: entity.keyAspect.name };
  return key.ok ? { ...target, changeType: 'UPSERT', value: key.value } : { ...target, unreadable: key.error };
}
