import type { Problem, Validator } from '#plugin-sdk';
import { quote } from '#problem';

type Column = { fieldPath: string };
type Schema = { fields?: Column[]; editableSchemaFieldInfo?: Column[] };

/** A field path identifies a column in tags, patches and lineage, so it must be there and be unique. */
export const fieldPaths: Validator<Schema> = {
  onRequest: ({ value }) => problemsIn(value),
  preCommit: ({ changeType, value }) => (changeType === 'PATCH' ? problemsIn(value) : []),
};

function problemsIn(schema: Schema | undefined): Problem[] {
  const list = schema?.editableSchemaFieldInfo ? 'editableSchemaFieldInfo' : 'fields';
  const firstUse = new Map<string, number>();
  return (schema?.[list] ?? []).flatMap(({ fieldPath }, at) => {
    const path = `${list}[${at}].fieldPath`;
    if (fieldPath === '') return [{ path, message: 'must not be empty' }];
    const first = firstUse.get(fieldPath);
    if (first !== undefined) return [{ path, message: `${quote(fieldPath)} is a duplicate of ${list}[${first}]` }];
    firstUse.set(fieldPath, at);
    return [];
  });
}
