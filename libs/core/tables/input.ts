import { Failure, LIMITS } from '#base/errors';
import { getOwn, isJsonObject, nestsDeeperThan, parseJson, setOwn, type Json, type JsonObject } from '#base/json';

/** Causes name the place and the rule. Those about a source never repeat a value, which may be a credential. */
export function invalid(path: string, cause: string): never {
  throw new Failure('invalid', `${path}: ${cause}`);
}

/** Druid treats a null field as a missing one. */
export function given(object: JsonObject, key: string): Exclude<Json, null> | undefined {
  return getOwn(object, key) ?? undefined;
}

export function objectAt(path: string, value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : invalid(path, 'must be a JSON object');
}

export function arrayAt(path: string, value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : invalid(path, 'must be an array');
}

export function textAt(path: string, value: Json | undefined): string {
  return typeof value === 'string' ? value : invalid(path, 'must be a string');
}

export function nameAt(path: string, value: Json | undefined): string {
  return typeof value === 'string' && value !== '' ? value : invalid(path, 'must be a non-empty string');
}

export function namesAt(path: string, value: Json | undefined): string[] {
  return arrayAt(path, value).map((item, at) => nameAt(`${path}[${at}]`, item));
}

export function jsonAt(path: string, text: string): Json {
  let value: Json;
  try {
    value = parseJson(text);
  } catch {
    invalid(path, 'must be JSON text');
  }
  return nestsDeeperThan(value, LIMITS.jsonDepth)
    ? invalid(path, `nests deeper than ${LIMITS.jsonDepth} levels`)
    : value;
}

/** A number such as 1e400 is read as infinity, which JSON cannot spell: it would be stored as null, and so lost. */
export function requireFinite(path: string, value: Json | undefined): void {
  if (typeof value === 'number' && !Number.isFinite(value)) invalid(path, 'holds a number too large for a double');
  if (typeof value === 'object' && value !== null) for (const item of Object.values(value)) requireFinite(path, item);
}

/** Runs code that calls `invalid`, and gives its failure as a value. */
export function attempt<T>(run: () => T): T | Failure {
  try {
    return run();
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

/** Key by key: null removes, anything else replaces. */
export function merged(base: JsonObject, changes: JsonObject): JsonObject {
  const result = { ...base };
  for (const [key, value] of Object.entries(changes)) {
    if (value == null) delete result[key];
    else setOwn(result, key, value);
  }
  return result;
}

export function firstRepeat(names: readonly string[]): string | undefined {
  const seen = new Set<string>();
  return names.find((name) => seen.size === seen.add(name).size);
}
