import { isJsonObject, type JsonObject } from '#base/json';
import type { NamedType } from '#model/pdl';

/** A type's `@Aspect` annotation; empty if it has none. */
export function aspectHeader({ properties }: NamedType): JsonObject {
  return isJsonObject(properties?.Aspect) ? properties.Aspect : {};
}
