import { isJsonObject, type Json, type JsonObject } from '#base/json';

/** The records of a list. A read mutator may have left any value in its place. */
export function objectsIn(list: Json | undefined): JsonObject[] {
  return Array.isArray(list) ? list.filter(isJsonObject) : [];
}
