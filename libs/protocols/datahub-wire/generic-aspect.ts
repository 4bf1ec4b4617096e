import { LIMITS, quote } from '#base/errors';
import { getOwn, toAsciiJson, type Json, type JsonObject } from '#base/json';
import { field, objectAt, parseAt, refuse, textField } from './envelope.js';

export interface GenericAspect {
  readonly value: string;
  readonly contentType: string;
}

const JSON_TYPES = /^\s*application\/(json|json-patch\+json)\s*(;|$)/i;

/** Reads `{value, contentType}`, as the wire has it, or `{json}`, as files do. */
export function readGenericAspect(record: JsonObject, name: string): Json | undefined {
  const sent = field(record, name);
  if (sent === undefined) return undefined;
  const aspect = objectAt(name, sent);
  const json = getOwn(aspect, 'json');
  if (json != null) return json;

  const contentType = textField(aspect, 'contentType', `${name}.contentType`);
  if (contentType !== undefined && !JSON_TYPES.test(contentType))
    refuse(`${name}.contentType`, `${quote(contentType)} is not application/json or application/json-patch+json`);
  const text = textField(aspect, 'value', `${name}.value`);
  if (text === undefined) refuse(name, 'needs "value" (a string of JSON) or "json"');
  const bytes = Buffer.byteLength(text);
  if (bytes > LIMITS.aspectBytes)
    refuse(`${name}.value`, `${bytes} bytes is over the limit of ${LIMITS.aspectBytes / 2 ** 20} MiB for an aspect`);
  return parseAt(`${name}.value`, text);
}

/** Clients disagree on how a `bytes` field holds text beyond ASCII, so this holds none. */
export function genericAspectOf(jsonText: string): GenericAspect {
  return { value: toAsciiJson(jsonText), contentType: 'application/json' };
}
