import { quote } from '#base/errors';
import type { Problem, Validator } from '#core/plugin-sdk';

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
  const problems: Problem[] = [];
  const report = (at: number, message: string): unknown => problems.push({ path: `${list}[${at}].fieldPath`, message });
  schema?.[list]?.forEach(({ fieldPath }, at) => {
    const first = firstUse.get(fieldPath);
    if (fieldPath === '') report(at, 'must not be empty');
    else if (first !== undefined) report(at, `${quote(fieldPath)} is a duplicate of ${list}[${first}]`);
    else firstUse.set(fieldPath, at);
  });
  return problems;
}
