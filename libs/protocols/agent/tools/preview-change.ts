import { z } from 'zod';
import { columnMatcher, columnName } from '#base/columns';
import { didYouMean, Failure, quote } from '#base/errors';
import { isJsonObject, type Json, type JsonObject } from '#base/json';
import { counted } from '#base/plurals';
import { differencesOf } from '../changes.js';
import { resolveAsset } from '../names.js';
import { whyNoLineage } from '../no-lineage.js';
import { row } from '../reply.js';
import { asset, column, offset, tool, type Context } from '../tool.js';
import { impactLines, notesOn } from './lineage.js';

const input = z.strictObject({
  asset: asset.optional(),
  dropColumns: z.array(column).max(1000).default([]),
  renameColumns: z.record(column, column).default({}).describe('From the old name to the new.'),
  retypeColumns: z.record(column, z.string()).default({}).describe("From a column's name to its new native type."),
  deleteAsset: z.boolean().default(false),
  proposals: z
    .array(z.record(z.string(), z.unknown()))
    .max(100)
    .default([])
    .describe(
      "Any other change, as DataHub's MetadataChangeProposals: {entityUrn, changeType, aspectName, aspect: {json}}.",
    ),
  offset,
});
type Input = z.output<typeof input>;

export const previewChange = tool({
  name: 'preview_change',
  title: 'Preview a change',
  description:
    "Tries dropping, renaming or retyping an asset's columns, or deleting it, and stores nothing. It says whether the catalog's " +
    'rules accept the change, what would break downstream, and who owns that. It needs permission to write the asset; get_impact does not.',
  input,
  async run(given, context) {
    const records = [...(await recordsOf(context, given)), ...(given.proposals as Json[])];
    if (records.length === 0)
      throw new Failure('invalid', 'there is nothing to preview: give asset with a change of it, or proposals');
    const {
      results,
      changes = [],
      impact = [],
    } = await context.previews.preview(context.principal, { records, atomic: true });
    const refusals = results.filter(({ status, code }) => status === 'rejected' && code !== 'aborted');
    if (refusals.length > 0) {
      return {
        summary: 'The catalog would refuse this change. Nothing was stored.',
        lines: refusals.map(({ urn, aspectName, error }) => row(urn, aspectName, error)),
        offset: given.offset,
        notes: ['get_impact shows what a change would reach, and needs no permission to write.'],
      };
    }
    const reaches = impact.map(({ downstream: assets, ...rest }) => ({ ...rest, assets }));
    const reached = new Set(reaches.flatMap(({ assets }) => assets.map(({ urn }) => urn)));
    const breaks = impact.flatMap(({ breaking }) => breaking);
    const unfollowed = reached.size === 0 ? changes.flatMap(({ urn }) => whyNoLineage(context.model, urn) ?? []) : [];
    const differences = await Promise.all(changes.map((change) => differencesOf(context, change)));
    return {
      summary: `Nothing was stored. It would make ${counted(changes.length, 'change')}, with ${counted(breaks.length, 'breaking difference')}, and reach ${counted(reached.size, 'asset')}.`,
      lines: [
        ...changes.flatMap((change, at) => [
          row(change.urn, change.aspectName),
          ...(differences[at] ?? []).map((text) => `  ${text}`),
        ]),
        ...results.flatMap(({ warnings = [] }) => warnings.map((text) => `warning: ${text}`)),
        ...reaches.flatMap((reach) =>
          reach.assets.length > 0 ? [`DOWNSTREAM OF ${reach.urn}`, ...impactLines(reach)] : [],
        ),
      ],
      offset: given.offset,
      notes: [...unfollowed.slice(0, 1), ...new Set(reaches.flatMap(notesOn))],
    };
  },
});

async function recordsOf(context: Context, given: Input): Promise<JsonObject[]> {
  const { catalog, search, principal } = context;
  const touched = [...given.dropColumns, ...Object.keys(given.renameColumns), ...Object.keys(given.retypeColumns)];
  if (touched.length === 0 && !given.deleteAsset) return [];
  if (given.asset === undefined) throw new Failure('invalid', 'give the asset that the change is of');
  const urn = await resolveAsset(context, given.asset);
  const [names = [urn]] = await search.assetNames({ urns: [urn] }, principal);
  const upsert = (entityUrn: string, aspectName: string, json: JsonObject): JsonObject => ({
    entityUrn,
    changeType: 'UPSERT',
    aspectName,
    aspect: { json },
  });
  if (given.deleteAsset) {
    if (touched.length > 0) throw new Failure('invalid', 'give either deleteAsset or changes of columns');
    if ((await catalog.entity(principal, urn)).length === 0) throw new Failure('notFound', `${urn} does not exist`);
    return [upsert(urn, 'status', { removed: true })];
  }
  // Impact follows all of an asset's names, so one schema will do: the first that has the columns.
  const schemas = await catalog.aspects(principal, names, ['schemaMetadata']);
  const lacking = (schema: JsonObject): string[] => {
    const match = columnMatcher(fieldsOf(schema).map(pathOf));
    return touched.filter((name) => match(name) === undefined);
  };
  const [best] = schemas.toSorted(
    (a, b) => lacking(a.value).length - lacking(b.value).length || Number(b.urn === urn) - Number(a.urn === urn),
  );
  const [missing] = best ? lacking(best.value) : touched;
  if (!best || missing !== undefined) {
    const known = fieldsOf(best?.value ?? {}).map((field) => columnName(pathOf(field)));
    throw new Failure('invalid', `${urn} has no column ${quote(missing ?? '')}.${didYouMean(missing ?? '', known)}`);
  }
  return [upsert(best.urn, 'schemaMetadata', { ...best.value, fields: changedFields(fieldsOf(best.value), given) })];
}

function changedFields(
  fields: readonly JsonObject[],
  { dropColumns, renameColumns, retypeColumns }: Input,
): JsonObject[] {
  const match = columnMatcher(fields.map(pathOf));
  const byPath = (given: Record<string, string>): Map<string | undefined, string> =>
    new Map(Object.entries(given).map(([name, value]) => [match(name), value]));
  const [dropped, names, types] = [new Set(dropColumns.map(match)), byPath(renameColumns), byPath(retypeColumns)];
  return fields
    .filter((field) => !dropped.has(pathOf(field)))
    .map((field) => ({
      ...field,
      fieldPath: names.get(pathOf(field)) ?? pathOf(field),
      nativeDataType: types.get(pathOf(field)) ?? field.nativeDataType ?? '',
    }));
}

function fieldsOf({ fields }: JsonObject): JsonObject[] {
  return Array.isArray(fields) ? fields.filter(isJsonObject) : [];
}

function pathOf({ fieldPath }: JsonObject): string {
  return typeof fieldPath === 'string' ? fieldPath : '';
}
