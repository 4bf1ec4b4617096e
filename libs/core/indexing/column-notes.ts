import { columnMatcher, columnName } from '#base/columns';
import { isJsonObject, type Json, type JsonObject } from '#base/json';
import { objectsIn } from './objects-in.js';

export const FIELD_PATHS = 'fieldPaths';
/** Which column carries which tag or term. Each value is a `ColumnLabel` as JSON. */
export const COLUMN_LABELS = '_columnLabels';

export interface ColumnLabel {
  readonly name: string;
  /** The URN of a tag or a term. */
  readonly label: string;
}

type Aspects = ReadonlyMap<string, JsonObject>;

const [SCHEMA, EDITS] = ['schemaMetadata', 'editableSchemaMetadata'];

/** Leaves out the edits of columns that the schema lacks. Without a schema, any column may exist. */
export function withoutOrphanedEdits(aspects: Aspects): Aspects {
  const [schema, edits] = [aspects.get(SCHEMA), aspects.get(EDITS)];
  if (!schema || !edits) return aspects;
  const inSchema = columnMatcher(objectsIn(schema.fields).map(pathOf));
  const kept = objectsIn(edits.editableSchemaFieldInfo).filter((edit) => inSchema(pathOf(edit)) !== undefined);
  return new Map(aspects).set(EDITS, { ...edits, editableSchemaFieldInfo: kept });
}

export function columnLabelValues(aspects: Aspects): [field: string, value: string][] {
  const columns = [
    ...objectsIn(aspects.get(SCHEMA)?.fields),
    ...objectsIn(aspects.get(EDITS)?.editableSchemaFieldInfo),
  ];
  return columns
    .filter(({ globalTags, glossaryTerms }) => globalTags ?? glossaryTerms)
    .flatMap((column) =>
      [...urnsIn(column.globalTags, 'tags', 'tag'), ...urnsIn(column.glossaryTerms, 'terms', 'urn')].map(
        (label): [string, string] => [COLUMN_LABELS, JSON.stringify({ name: columnName(pathOf(column)), label })],
      ),
    );
}

function pathOf({ fieldPath }: JsonObject): string {
  return typeof fieldPath === 'string' ? fieldPath : '';
}

function urnsIn(holder: Json | undefined, list: string, key: string): string[] {
  const items = isJsonObject(holder) ? objectsIn(holder[list]) : [];
  return items.map((item) => item[key]).filter((urn) => typeof urn === 'string');
}
