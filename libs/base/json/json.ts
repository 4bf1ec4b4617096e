/** A JSON value. An integer that a double cannot hold exactly is a `bigint`; every other number is a `number`. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json | undefined;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Whether it is a whole number that fits 64 bits and has lost no digit. */
export function isLong(value: Json | undefined): value is number | bigint {
  return typeof value === 'bigint' ? BigInt.asIntN(64, value) === value : Number.isSafeInteger(value);
}

/** The key of an object that has exactly one, as the member of a union has. */
export function onlyKey(object: JsonObject): string | undefined {
  let only: string | undefined;
  for (const key in object) {
    if (only !== undefined) return undefined;
    only = key;
  }
  return only;
}

/** Reads a key that came from a user: `constructor` and `__proto__` are keys like any other. */
export function getOwn(object: JsonObject, key: string): Json | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** The same of a value that may be no object, and then has no members. */
export function memberOf(value: Json | undefined, key: string): Json | undefined {
  return isJsonObject(value) ? getOwn(value, key) : undefined;
}

/** Writes a key that came from a user. Plain assignment would lose `__proto__`. */
export function setOwn(object: JsonObject, key: string, value: Json): void {
  if (key === '__proto__')
    Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  else object[key] = value;
}

/** Leaves out each member of an object that is null, at any depth. */
export function withoutNulls(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (item == null ? [] : [[key, withoutNulls(item)]])),
  );
}

/** Structural equality: the order of keys does not count, the order of array items does. */
export function jsonEquals(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => jsonEquals(item, b[at]));
  if (!isJsonObject(a) || !isJsonObject(b)) return false;
  return (
    Object.keys(a).every((key) => jsonEquals(a[key], getOwn(b, key))) &&
    Object.keys(b).every((key) => b[key] === undefined || Object.hasOwn(a, key))
  );
}

/** Whether arrays and objects nest more than `limit` levels. Never recurses further than that. */
export function nestsDeeperThan(value: Json | undefined, limit: number): boolean {
  return exceeds(value, limit, Infinity);
}

/** Whether it nests more than `maxDepth` levels, or holds a `number` of a magnitude above `maxNumber`. */
export function exceeds(value: Json | undefined, maxDepth: number, maxNumber: number): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'number' && Math.abs(value) > maxNumber;
  if (maxDepth === 0) return true;
  if (Array.isArray(value)) {
    for (const item of value) if (exceeds(item, maxDepth - 1, maxNumber)) return true;
  } else {
    for (const key in value) if (exceeds(value[key], maxDepth - 1, maxNumber)) return true;
  }
  return false;
}

/** The path of a JSON Patch operation, from the keys that lead to its value. */
export function jsonPointer(keys: readonly string[]): string {
  return keys.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}
