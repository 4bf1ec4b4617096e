import { isJsonObject, jsonEquals, memberOf, type Json, type JsonObject } from '#base/json';

/** This catalog works these out as it writes. What older DataHubs stored lacks the first two. */
const DERIVED_FIELDS: Readonly<Record<string, string>> = {
  ownership: 'ownerTypes',
  domains: 'domainAssociations',
  druidTableSpec: 'updateTime',
};

export function withoutDerived(aspectName: string, value: JsonObject): JsonObject {
  const field = DERIVED_FIELDS[aspectName];
  return field ? { ...value, [field]: null } : value;
}

/** Where the two first differ, such as `fields[2].description`, or nothing if they are equal. */
export function firstDifference(aspectName: string, source: JsonObject, local: JsonObject): string | undefined {
  const associations = source.domainAssociations;
  // These can hold a context, which does not follow from the rest.
  if (aspectName === 'domains' && Array.isArray(associations) && associations.length > 0) return pathTo(source, local);
  return pathTo(withoutDerived(aspectName, source), withoutDerived(aspectName, local));
}

function pathTo(a: Json | undefined, b: Json | undefined, path = ''): string | undefined {
  if (jsonEquals(a, b)) return undefined;
  if (Array.isArray(a) && Array.isArray(b)) {
    const at = (a.length > b.length ? a : b).findIndex((_item, index) => !jsonEquals(a[index], b[index]));
    return pathTo(a[at], b[at], `${path}[${at}]`);
  }
  if (!isJsonObject(a) || !isJsonObject(b)) return path;
  const key = [...Object.keys(a), ...Object.keys(b)].find((name) => !jsonEquals(memberOf(a, name), memberOf(b, name)));
  return key === undefined ? path : pathTo(memberOf(a, key), memberOf(b, key), path ? `${path}.${key}` : key);
}
