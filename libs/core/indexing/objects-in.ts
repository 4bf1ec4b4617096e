import { isJsonObject, type Json, type JsonObject } from '#base/json';

/** The records of a list. A read mutator may have left any value in its place. */
export function objectsIn(list: Json | undefined): JsonObject[] {
  return Array.isArray(list) ? list.filter(isJsonObject) : [];
}

/** The texts of a list, but for empty ones. */
export function textsIn(list: Json | undefined): string[] {
  return Array.isArray(list) ? list.filter(isText) : [];
}

export function isText(value: Json | undefined): value is string {
  return typeof value === 'string' && value !== '';
}
