import { groupBy } from '#base/multimap';
import { decodeUrnPart } from '#base/urn';

/** `[version=2.0].[type=struct].address.[type=string].city` is `address.city`. Any other path is plain already. */
export function plainPath(fieldPath: string): string {
  if (!fieldPath.startsWith('[version=')) return fieldPath;
  // After the last bracket, each opening one would be searched to the end in vain.
  const end = fieldPath.lastIndexOf(']') + '].'.length;
  const plain = fieldPath.slice(0, end).replace(/\[\w+=[^\]]*\]+\.?/g, '') + fieldPath.slice(end);
  return plain.replace(/\.$/, '') || fieldPath;
}

/** What people call a column, from a field path or the last part of a `schemaField` URN: `SUM%28t%29` is `SUM(t)`. */
export function columnName(path: string): string {
  return plainPath(decodeUrnPart(path));
}

/**
 * Gives the field path by which a schema knows a column, from any spelling of it: plain or version 2, percent-encoded or not,
 * and in another case if the schema has only one such column. Where a topic's key and value share a name, that name means the value's.
 */
export function columnMatcher(fieldPaths: readonly string[]): (path: string) => string | undefined {
  const exact = new Map(fieldPaths.map((path) => [decodeUrnPart(path), path]));
  const byName = groupBy(fieldPaths, columnName);
  const byLowerCase = groupBy(byName.keys(), (name) => name.toLowerCase());
  return (path) => {
    const name = columnName(path);
    const [onlyName = name, ...others] = byLowerCase.get(name.toLowerCase()) ?? [];
    const fields = byName.get(others.length === 0 ? onlyName : name) ?? [];
    return exact.get(decodeUrnPart(path)) ?? fields.find((field) => isInKey(field) === isInKey(path)) ?? fields[0];
  };
}

function isInKey(fieldPath: string): boolean {
  return fieldPath.includes('[key=True]');
}

/**
 * Gives the one name of a column that several schemas describe, as the first of them spells it. Case is ignored unless one of
 * the schemas tells two columns apart by it.
 */
export function columnNamer(schemas: readonly (readonly string[])[]): (path: string) => string | undefined {
  const namesBySchema = schemas.map((paths) => [...new Set(paths.map(columnName))]);
  const declared = new Set(namesBySchema.flat());
  const byLowerCase = namesBySchema.map((names) => groupBy(names, (name) => name.toLowerCase()));
  return (path) => {
    const name = columnName(path);
    const alike = byLowerCase.map((names) => names.get(name.toLowerCase()) ?? []);
    if (alike.every((names) => names.length <= 1)) return alike.flat()[0];
    return declared.has(name) ? name : undefined;
  };
}
