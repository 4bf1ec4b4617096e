import { z } from 'zod';
import { LIMITS } from '#base/errors';
import { queryFlag, queryMoment } from './input.js';
import { jsonObject, listOf, long, text, time, type Routes } from './route.js';

const place = z
  .object({
    urn: text.describe("A name of the asset, or the `schemaField` entity of one of a name's columns."),
    aspect: text,
    fieldPath: text.optional().describe('The column, as that aspect spells it.'),
  })
  .meta({ id: 'Place_v1' });
/** Where something that a profile shows is stored. */
export type Place = z.output<typeof place>;

const from = listOf(place).describe('Every place that states it.');
const label = z.object({ urn: text, from }).meta({ id: 'Label_v1' });
/** A tag, term or domain. */
export type Label = z.output<typeof label>;

const description = z
  .object({ text, edited: z.boolean().describe("Whether a person wrote it over the source's."), from })
  .meta({ id: 'Description_v1' });
const property = z.object({ urn: text, values: listOf(z.union([text, z.number()])), from }).meta({ id: 'Property_v1' });

const annotations = z.object({
  description: description.optional(),
  deprecation: z.object({ note: text.optional(), replacement: text.optional(), from }).optional(),
  tags: listOf(label),
  terms: listOf(label),
  structuredProperties: listOf(property).describe('A property comes twice if two names give it different values.'),
});

const statements = annotations.extend({
  owners: listOf(z.object({ owner: text, type: text, typeUrn: text.optional(), from })),
  domains: listOf(label),
  links: listOf(z.object({ url: text, description: text, from })),
});
/** What the names of an asset say about it as a whole. */
export type Statements = z.output<typeof statements>;

const column = annotations
  .extend({
    fieldPath: text.describe('As the first name that has the column spells it.'),
    type: text.optional(),
    isKey: z.boolean(),
    isPartition: z.boolean(),
    nullable: z.boolean().optional(),
    from: from.describe('The schemas that have it.'),
    edits: listOf(place).describe('Its entries in `editableSchemaMetadata`.'),
    documentation: listOf(z.object({ text, from })).describe('From its `schemaField` entities.'),
  })
  .meta({ id: 'Column_v1' });
export type AssetColumn = z.output<typeof column>;

const foreignKey = z.object({
  name: text,
  columns: listOf(text).describe('The `fieldPath` of each.'),
  foreignDataset: text,
  foreignColumns: listOf(text),
  from,
});
export type ForeignKey = z.output<typeof foreignKey>;

const assertion = z.object({
  urn: text,
  description: text.optional(),
  names: listOf(text).describe('The names that it checks.'),
  result: z
    .object({ type: text.describe('`SUCCESS`, `FAILURE` or `ERROR`.'), time })
    .optional()
    .describe('Of the latest check that has ended.'),
});
export type AssetAssertion = z.output<typeof assertion>;

const tableProfile = z.object({
  time,
  rowCount: long.optional().describe('Absent if the source did not know it.'),
  columnCount: long.optional(),
  sizeInBytes: long.optional(),
  fieldProfiles: listOf(jsonObject),
  from,
});
export type TableProfile = z.output<typeof tableProfile>;

const asset = z
  .object({
    urn: text.describe('Its primary name.'),
    names: listOf(text).describe('Those that the caller may read, the primary one first.'),
    ...statements.shape,
    columns: listOf(column),
    foreignKeys: listOf(foreignKey),
    assertions: listOf(assertion).describe('Those that fail come first.'),
    assertionsTruncated: z.boolean().describe(`Whether a name has more than ${LIMITS.assertionsPerName}.`),
    profile: tableProfile.optional().describe('The latest of the whole table: never of a partition, sample or query.'),
    versions: z.record(text, z.record(text, long)).describe('By URN and aspect, for `If-Version-Match`.'),
  })
  .meta({ id: 'Asset_v1' });
export type AssetProfile = z.output<typeof asset>;

export const ASSET_ROUTES = {
  'GET /api/v1/assets/:urn': {
    id: 'getAsset',
    summary: 'Read an asset under all its names',
    query: z.object({
      asOf: queryMoment.optional(),
      merge: queryFlag.default(true).describe('With `false`, only what this name states.'),
      allowMissing: queryFlag.default(false).describe('Answer even if no name exists, in place of a 404.'),
    }),
    reply: asset,
  },
} as const satisfies Routes;
