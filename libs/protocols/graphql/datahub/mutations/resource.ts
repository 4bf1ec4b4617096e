import { columnMatcher } from '#base/columns';
import { didYouMean, Failure, quote } from '#base/errors';
import { assetOf, COLUMN_TYPE, entityTypeOf, partsOf } from '#base/urn';
import { columnUrn } from '#core/indexing';
import type { Unset } from '../../inputs.js';
import { assetNames } from '../../siblings.js';
import type { Edit } from './edit.js';

export type ResourceRef = { readonly resourceUrn: string } & Unset<{ subResourceType: string; subResource: string }>;

/** An entity, or one of its columns. */
export interface Resource {
  readonly urn: string;
  /** As the schema of `urn` spells it. */
  readonly fieldPath?: string;
}

export const SUB_RESOURCE = 'subResourceType: SubResourceType, "The path of a column." subResource: String';
export const RESOURCE = `resourceUrn: String!, ${SUB_RESOURCE}`;
export const RESOURCES = 'resources: [ResourceRefInput!]!';
export const RESOURCE_TYPES = `
  enum SubResourceType { DATASET_FIELD }
  input ResourceRefInput { ${RESOURCE} }
`;

/** A column is that of the entity named if its schema has it, and else that of another name of the same asset. */
export async function resourceOf(
  { resourceUrn, subResource, subResourceType }: ResourceRef,
  edit: Edit,
): Promise<Resource> {
  if ((subResource == null) !== (subResourceType == null))
    throw new Failure('invalid', 'subResource and subResourceType: give both or neither');
  if (subResource == null) {
    const urn = edit.target(resourceUrn);
    if (entityTypeOf(urn) === COLUMN_TYPE) await requireColumnEntity(urn, edit);
    return { urn };
  }
  const { urn } = edit.locate(resourceUrn);
  const own = await columnIn(urn, subResource, edit);
  if (own !== undefined) return { urn: edit.target(urn), fieldPath: own };
  for (const name of await edit.reads.batched(assetNames, urn)) {
    const fieldPath = await columnIn(name, subResource, edit);
    if (fieldPath !== undefined) return { urn: edit.target(name), fieldPath };
  }
  throw await noColumn(urn, subResource, edit);
}

export function refsTo(urns: readonly string[]): ResourceRef[] {
  return urns.map((resourceUrn) => ({ resourceUrn }));
}

export function resourcesOf(refs: readonly ResourceRef[], edit: Edit): Promise<Resource[]> {
  return Promise.all(refs.map((ref) => resourceOf(ref, edit)));
}

/** The same, for what a column keeps in its own `schemaField` entity. */
export async function entitiesOf(refs: readonly ResourceRef[], edit: Edit): Promise<string[]> {
  const resources = await resourcesOf(refs, edit);
  return resources.map(({ urn, fieldPath }) => (fieldPath === undefined ? urn : columnUrn(urn, fieldPath)));
}

/** For what no column has. */
export function wholeEntitiesOf(refs: readonly ResourceRef[], what: string, edit: Edit): Promise<string[]> {
  if (refs.some(({ subResource, subResourceType }) => subResource != null || subResourceType != null))
    throw new Failure('unsupported', `subResource: ${what} cannot be given to a column this way`);
  return entitiesOf(refs, edit);
}

/** Gives the schema's spelling of a column from any other. */
export async function matcherOf(urn: string, edit: Edit): Promise<(path: string) => string | undefined> {
  const paths = await fieldPathsOf(urn, edit);
  return edit.reads.once(['columns', urn], () => columnMatcher(paths));
}

function fieldPathsOf(urn: string, edit: Edit): Promise<string[]> {
  return edit.reads.once(['fieldPaths', urn], async () => {
    const schema = await edit.current<{ fields: { fieldPath: string }[] }>(urn, 'schemaMetadata');
    return schema?.fields.map(({ fieldPath }) => fieldPath) ?? [];
  });
}

async function columnIn(urn: string, path: string, edit: Edit): Promise<string | undefined> {
  return (await matcherOf(urn, edit))(path);
}

/** A column's entity need not be stored yet, if its dataset's schema has the column. */
async function requireColumnEntity(urn: string, edit: Edit): Promise<void> {
  const [parent, path = ''] = [assetOf(urn), partsOf(urn)[1]];
  const isKnown = (await edit.current(urn, 'schemaFieldKey')) ?? (await columnIn(parent, path, edit));
  if (isKnown === undefined) throw await noColumn(parent, path, edit);
}

/** Of a batch only the first is told: each suggestion goes over all of the schema. */
function noColumn(urn: string, path: string, edit: Edit): Promise<Failure> {
  return edit.reads.once(['noColumn', edit.runId], async () => {
    await edit.existing([urn]);
    const suggestion = didYouMean(path, await fieldPathsOf(urn, edit));
    return new Failure('notFound', `${urn} has no column ${quote(path)}.${suggestion}`);
  });
}
