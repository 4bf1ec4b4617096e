import { columnName } from '#base/columns';
import type { JsonObject } from '#base/json';

interface Field {
  readonly fieldPath: string;
  readonly nativeDataType?: string;
}

interface SchemaChange {
  readonly value?: JsonObject;
  readonly previousValue?: JsonObject;
}

const nameOf = ({ fieldPath }: Field): string => columnName(fieldPath);
const fieldsOf = (schema: JsonObject | undefined): readonly Field[] =>
  (schema as { fields?: Field[] } | undefined)?.fields ?? [];

/** The fields that `other` lacks, each by its place: after which shared column it comes, and how far after. */
function ownFields(fields: readonly Field[], other: readonly Field[]): Map<string, Field> {
  const shared = new Set(other.map(nameOf));
  const own = new Map<string, Field>();
  let [anchor, distance] = ['', 0];
  for (const field of fields) {
    if (shared.has(nameOf(field))) [anchor, distance] = [nameOf(field), 0];
    else own.set(`${distance++} ${anchor}`, field);
  }
  return own;
}

/**
 * What became of each column that a write dropped while it added one of the same type in its place: from the plain
 * name that it had to its last one. `changes` are those of `schemaMetadata`, newest first.
 */
export function renamedColumns(changes: readonly SchemaChange[]): Map<string, string> {
  const lastNames = new Map<string, string | undefined>();
  for (const { value, previousValue } of changes) {
    const [before, after] = [fieldsOf(previousValue), fieldsOf(value)];
    const added = ownFields(after, before);
    for (const [place, dropped] of ownFields(before, after)) {
      const successor = added.get(place);
      const name = successor && successor.nativeDataType === dropped.nativeDataType ? nameOf(successor) : undefined;
      if (!lastNames.has(nameOf(dropped))) lastNames.set(nameOf(dropped), name && (lastNames.get(name) ?? name));
    }
  }
  return new Map([...lastNames].flatMap(([old, last]) => (last ? [[old, last]] : [])));
}
