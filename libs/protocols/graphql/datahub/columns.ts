import { onlyKey, type JsonObject } from '#base/json';
import { columnUrn } from '#core/indexing';
import { holderOf } from './holder.js';
import { columnRef, field, refer, stored, type Layer } from './layer.js';

/** `com.linkedin.schema.NumberType` is `NUMBER`. */
export function dataTypeOf(union: JsonObject): string | undefined {
  const name = /(\w+)Type$/.exec(onlyKey(union) ?? '')?.[1]?.toUpperCase();
  return name === 'RECORD' ? 'STRUCT' : name;
}

const COLUMN_REFS = (urns: readonly string[]): object[] => urns.map(columnRef);

/** DataHub's shapes of a schema and its columns. */
export const columns: Layer = {
  types: `
    enum SchemaFieldDataType { BOOLEAN FIXED STRING BYTES NUMBER DATE TIME ENUM NULL MAP ARRAY UNION STRUCT }
    "A column: the URN of its dataset, and its path."
    type SchemaFieldRef { urn: String, path: String }
    type TableSchema { schema: String }
    union PlatformSchema = TableSchema | KeyValueSchema

    "The model has no business attributes, so no column has one. DataHub's agent server asks for these fields."
    type BusinessAttributes { businessAttribute: BusinessAttributeAssociation }
    type BusinessAttributeAssociation { businessAttribute: BusinessAttribute }
    type BusinessAttribute { urn: String, type: EntityType, ownership: Ownership, properties: BusinessAttributeInfo }
    type BusinessAttributeInfo {
      name: String, description: String, type: SchemaFieldDataType, created: AuditStamp, lastModified: AuditStamp
      tags: GlobalTags, glossaryTerms: GlossaryTerms
    }
  `,
  fields: {
    SchemaMetadata: {
      name: 'schemaName',
      platformUrn: stored('String', 'platform'),
      datasetUrn: stored('String', 'dataset'),
      createdAt: stored('Long', 'created.time'),
      platformSchema: stored('PlatformSchema', 'platformSchema', platformSchemaOf),
    },
    SchemaField: {
      type: stored('SchemaFieldDataType', 'type.type', dataTypeOf),
      tags: 'globalTags',
      schemaFieldEntity: field('SchemaFieldEntity', ({ fieldPath }: { fieldPath: string }, _args, _reads, info) => {
        const holder = holderOf(info);
        return holder && refer(columnUrn(holder.urn, fieldPath));
      }),
    },
    EditableSchemaFieldInfo: { tags: 'globalTags' },
    ForeignKeyConstraint: {
      sourceFields: stored('[SchemaFieldEntity]', 'sourceFields', (urns: string[]) => urns.map(refer)),
    },
    FineGrainedLineage: {
      upstreams: stored('[SchemaFieldRef]', 'upstreams', COLUMN_REFS),
      downstreams: stored('[SchemaFieldRef]', 'downstreams', COLUMN_REFS),
      query: stored('String', 'query'),
    },
    SchemaFieldEntity: { businessAttributes: field('BusinessAttributes', () => null) },
  },
};

function platformSchemaOf(union: Readonly<Record<string, Readonly<Record<string, string>>>>): object | null {
  const [member = {}] = Object.values(union);
  if ('valueSchema' in member) return { ...member, __typename: 'KeyValueSchema' };
  const schema = member.tableSchema ?? member.documentSchema ?? member.rawSchema ?? member.schema;
  return schema === undefined ? null : { schema, __typename: 'TableSchema' };
}
