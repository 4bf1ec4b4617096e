import { Failure } from '#base/errors';
import { getOwn, isJsonObject, onlyKey, parseJson, setOwn, syntaxFault, type Json, type JsonObject } from '#base/json';
import type { Unreadable } from '#core/events';

/** What Avro's JSON encoding wraps an optional field of the envelope in. */
const AVRO_BRANCH = /^(string|long|bytes|map|com\.linkedin\.[\w.]+\.(GenericAspect|SystemMetadata|AuditStamp))$/;

/** Ends the reading of one record. `orUnreadable` turns it into a value. */
export function refuse(path: string, cause: string): never {
  throw new Failure('invalid', path ? `${path}: ${cause}` : cause);
}

export function orUnreadable<T>(read: () => T, about: () => Omit<Unreadable, 'unreadable'>): T | Unreadable {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { ...about(), unreadable: error.message };
  }
}

/** A field of an envelope, out of its Avro union if it is in one. Null counts as absent. */
export function field(record: JsonObject, name: string): Json | undefined {
  const value = getOwn(record, name) ?? undefined;
  if (!isJsonObject(value)) return value;
  const branch = onlyKey(value);
  return branch !== undefined && AVRO_BRANCH.test(branch) ? (value[branch] ?? undefined) : value;
}

export function textField(record: JsonObject, name: string, path = name): string | undefined {
  const value = field(record, name);
  return value === undefined || typeof value === 'string' ? value : refuse(path, expected('a string', value));
}

export function textMapField(record: JsonObject, name: string, path = name): Record<string, string> | undefined {
  const sent = getOwn(record, name) ?? undefined;
  if (sent === undefined) return undefined;
  const unwrapped = field(record, name);
  const entries = objectAt(path, isJsonObject(unwrapped) ? unwrapped : sent);
  const map: Record<string, string> = {};
  for (const [key, value] of Object.entries(entries)) {
    if (typeof value === 'string') setOwn(map, key, value);
    else if (value != null) refuse(`${path}.${key.slice(0, 100)}`, expected('a string', value));
  }
  return map;
}

export function objectAt(path: string, value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : refuse(path, expected('an object', value));
}

export function parseAt(path: string, text: string): Json {
  try {
    return parseJson(text);
  } catch (error) {
    return refuse(path, `not valid JSON (${syntaxFault(error)})`);
  }
}

export function expected(wanted: string, value: Json | undefined): string {
  return `expected ${wanted}, got ${kindOf(value)}`;
}

function kindOf(value: Json | undefined): string {
  if (value === undefined) return 'nothing';
  if (value === null) return 'null';
  if (typeof value === 'object') return Array.isArray(value) ? 'an array' : 'an object';
  return `a ${typeof value === 'bigint' ? 'number' : typeof value}`;
}
