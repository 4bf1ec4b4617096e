import type { JsonObject } from '#base/json';
import type { Field } from './schema.js';

const TYPES: readonly (readonly [RegExp, string])[] = [
  [/^(array|list|repeated)|\[\]$/, 'Array'],
  [/^map/, 'Map'],
  [/^(struct|record|row|object|json|variant)/, 'Record'],
  [/^(bool|bit$)/, 'Boolean'],
  [/^(time|datetime|interval)/, 'Time'],
  [/^date/, 'Date'],
  [/^(tiny|small|medium|big|u)?(int|serial)|^(long|short|byte$|float|double|real|decimal|(big)?num)/, 'Number'],
  [/^(bytes|bytea|(var)?binary|blob)/, 'Bytes'],
  [/char|string|text|uuid/, 'String'],
];

/** The fields of a `schemaMetadata`. A nested one is `parent.child`. Of two with one name, as a join can give, the first stays. */
export function columnsOf(fields: readonly Field[], spell: (column: string) => string): JsonObject[] {
  const columns = new Map<string, JsonObject>();
  const add = ({ name, type = '', description, fields: inner }: Field, prefix: string): void => {
    const fieldPath = prefix + spell(name);
    if (name === '' || columns.has(fieldPath)) return;
    const kind = TYPES.find(([pattern]) => pattern.test(type.toLowerCase()))?.[1] ?? 'Null';
    columns.set(fieldPath, {
      fieldPath,
      type: { type: { [`com.linkedin.schema.${kind}Type`]: {} } },
      nativeDataType: type,
      // An event does not say, and the model's default would claim NOT NULL.
      nullable: true,
      ...(description && { description }),
    });
    for (const child of inner) add(child, `${fieldPath}.`);
  };
  for (const field of fields) add(field, '');
  return [...columns.values()];
}
