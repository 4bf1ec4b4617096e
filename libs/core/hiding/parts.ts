import type { Type } from '#model/pdl';
import type { Model, ResolvedType } from '#model/registry';

/** What the model says of one key of an object: a record's field, a union's member or a map's entry. */
export interface Part {
  /** Absent where the schema does not know the key. */
  readonly type?: Type;
  /** The object is not valid without it. */
  readonly required: boolean;
  /** The object says nothing true without it, though it would be valid. */
  readonly essential: boolean;
  /** SQL or the like, which names tables as text. */
  readonly isCode: boolean;
  /** Text about what the object refers to, which is shown only with all of that. */
  readonly describesReferences: boolean;
  /** Who did something. Each change names its actor too. */
  readonly isActor: boolean;
}

const ESSENTIAL = new Map([
  ['com.linkedin.common.BrowsePathEntry', ['urn']],
  ['com.linkedin.dataset.FineGrainedLineage', ['upstreams', 'downstreams']],
  ['com.linkedin.schema.ForeignKeyConstraint', ['foreignFields', 'foreignDataset']],
  ['com.linkedin.structured.StructuredPropertyValueAssignment', ['values']],
]);

/** A custom model marks such a field with `@Code`. */
const CODE = new Set([
  'com.linkedin.assertion.BatchSpec.query',
  'com.linkedin.assertion.CustomAssertionInfo.logic',
  'com.linkedin.assertion.DatasetAssertionInfo.logic',
  'com.linkedin.assertion.SqlAssertionInfo.statement',
  'com.linkedin.chart.ChartQuery.rawQuery',
  'com.linkedin.dataset.DatasetFilter.sql',
  'com.linkedin.dataset.DatasetUsageStatistics.topSqlQueries',
  'com.linkedin.dataset.ViewProperties.formattedViewLogic',
  'com.linkedin.dataset.ViewProperties.viewLogic',
  'com.linkedin.query.QueryStatement.value',
  'com.linkedin.schema.MySqlDDL.tableSchema',
  'com.linkedin.schema.OracleDDL.tableSchema',
  'com.linkedin.schema.PrestoDDL.rawSchema',
  'io.cadastre.openlineage.OpenLineageState.state',
]);

const COLUMN_TRANSFORM = 'com.linkedin.dataset.FineGrainedLineage.transformOperation';
const ACTORS = new Set(['actor', 'impersonator']);
const UNKNOWN: Part = { required: false, essential: false, isCode: false, describesReferences: false, isActor: false };

const known = new WeakMap<ResolvedType, ReadonlyMap<string, Part>>();

export function partOf(holder: ResolvedType | undefined, key: string): Part {
  if (holder?.kind === 'map') return { ...UNKNOWN, type: holder.values };
  if (!holder) return UNKNOWN;
  const parts = known.get(holder) ?? partsOf(holder);
  known.set(holder, parts);
  return parts.get(key) ?? UNKNOWN;
}

export function itemTypeOf(model: Model, list: Type | undefined): Type | undefined {
  const resolved = list && model.resolve(list);
  return resolved?.kind === 'array' ? resolved.items : undefined;
}

export function hasEssentials(holder: ResolvedType | undefined): boolean {
  return holder?.kind === 'record' && ESSENTIAL.has(holder.name);
}

function partsOf(holder: ResolvedType): Map<string, Part> {
  if (holder.kind === 'union')
    return new Map(holder.members.map(({ key, type }) => [key, { ...UNKNOWN, type, required: true }]));
  if (holder.kind !== 'record') return new Map();
  return new Map(
    holder.fields.map((field) => {
      const fullName = `${holder.name}.${field.name}`;
      const part = {
        type: field.type,
        required: !field.optional && field.default === undefined,
        essential: ESSENTIAL.get(holder.name)?.includes(field.name) ?? false,
        isCode: CODE.has(fullName) || field.properties?.Code === true,
        describesReferences: fullName === COLUMN_TRANSFORM,
        isActor: ACTORS.has(field.name),
      };
      return [field.name, part];
    }),
  );
}
