import type { JsonObject } from '#base/json';
import type { Unset } from '../../inputs.js';
import { entityTypeName } from '../../names.js';
import type { EntityRef } from '../../reads.js';
import type { Layer } from '../layer.js';
import { mutation, type Edit } from './edit.js';
import { setOnColumn } from './labels.js';
import { ownersOf, type OwnerInput } from './owners.js';
import { resourceOf } from './resource.js';
import { deprecate, describe } from './statements.js';

type Tags = Unset<{ tags: { tag: EntityRef }[] }>;
type Column = { fieldPath: string } & Unset<{ description: string; globalTags: Tags }>;
type Link = { url: string; author: string } & Unset<{ description: string; createdAt: number }>;

type Update = Unset<{
  ownership: { owners: OwnerInput[] };
  tags: Tags;
  globalTags: Tags;
  editableProperties: { description: string; name?: string | null };
  deprecation: { deprecated: boolean };
  institutionalMemory: { elements: Link[] };
  editableSchemaMetadata: { editableSchemaFieldInfo: Column[] };
}>;

const SHARED = 'ownership: OwnershipUpdate, tags: GlobalTagsUpdate, globalTags: GlobalTagsUpdate';
const OF_DATASET = `
  deprecation: DatasetDeprecationUpdate, institutionalMemory: InstitutionalMemoryUpdate
  editableSchemaMetadata: EditableSchemaMetadataUpdate
`;

const parts: Layer = {
  types: `
    "Replaces the owners."
    input OwnershipUpdate { owners: [OwnerUpdate!]! }
    input OwnerUpdate { owner: String!, type: OwnershipType, ownershipTypeUrn: String }
    "Replaces the tags."
    input GlobalTagsUpdate { tags: [TagAssociationUpdate!] }
    input TagAssociationUpdate { tag: TagUpdateInput! }
    input TagUpdateInput { urn: String!, "Changes nothing: the URN names the tag." name: String, "Changes nothing." description: String }
    input DatasetDeprecationUpdate { deprecated: Boolean!, decommissionTime: Long, note: String }
    "Replaces the links."
    input InstitutionalMemoryUpdate { elements: [InstitutionalMemoryMetadataUpdate!]! }
    input InstitutionalMemoryMetadataUpdate { url: String!, description: String, author: String!, createdAt: Long }
    "Other columns keep their edits."
    input EditableSchemaMetadataUpdate { editableSchemaFieldInfo: [EditableSchemaFieldInfoUpdate!]! }
    input EditableSchemaFieldInfoUpdate { fieldPath: String!, description: String, globalTags: GlobalTagsUpdate }
  `,
};

/** `updateDataset` and its like, which set several parts of an asset at once. */
export const updates: readonly Layer[] = [
  parts,
  ...['dataset', 'dashboard', 'chart', 'dataJob', 'dataFlow'].map(updateOf),
];

function updateOf(entityType: string): Layer {
  const [type, isDataset] = [entityTypeName(entityType), entityType === 'dataset'];
  const plan = ({ urn, input }: { urn: string; input: Update }, edit: Edit): Promise<EntityRef> =>
    update(edit.target(urn, entityType), input, edit);
  return {
    types: `
      input ${type}UpdateInput { ${SHARED}, editableProperties: ${type}EditablePropertiesUpdate ${isDataset ? OF_DATASET : ''} }
      input ${type}EditablePropertiesUpdate { description: String! ${isDataset ? 'name: String' : ''} }
    `,
    fields: { Mutation: { [`update${type}`]: mutation(type, `urn: String!, input: ${type}UpdateInput!`, plan) } },
  };
}

async function update(urn: string, input: Update, edit: Edit): Promise<EntityRef> {
  const { ownership, editableProperties, deprecation, institutionalMemory, editableSchemaMetadata } = input;
  const ref = { resourceUrn: urn };
  const tags = input.tags ?? input.globalTags;
  if (tags) edit.set(urn, 'globalTags', await tagsOf(tags, edit));
  if (ownership) edit.set(urn, 'ownership', { owners: await ownersOf(ownership.owners, edit) });
  if (deprecation) await deprecate([ref], deprecation, edit);
  if (editableProperties) {
    await describe(ref, editableProperties.description, edit);
    edit.set(urn, 'editableDatasetProperties', { name: editableProperties.name });
  }
  if (institutionalMemory) {
    const elements = institutionalMemory.elements.map(({ url, description, author, createdAt }) => ({
      url,
      description: description ?? '',
      createStamp: { time: createdAt ?? edit.stamp.time, actor: author },
    }));
    edit.set(urn, 'institutionalMemory', { elements });
  }
  await Promise.all(
    (editableSchemaMetadata?.editableSchemaFieldInfo ?? []).map((column) => updateColumn(urn, column, edit)),
  );
  return { urn };
}

async function updateColumn(
  resourceUrn: string,
  { fieldPath, description, globalTags }: Column,
  edit: Edit,
): Promise<void> {
  const ref = { resourceUrn, subResourceType: 'DATASET_FIELD', subResource: fieldPath };
  const column = await resourceOf(ref, edit);
  if (description != null) await describe(ref, description, edit);
  if (globalTags)
    await setOnColumn(column.urn, column.fieldPath ?? fieldPath, 'globalTags', await tagsOf(globalTags, edit), edit);
}

async function tagsOf({ tags }: Tags, edit: Edit): Promise<JsonObject> {
  const urns = await edit.existing(
    (tags ?? []).map(({ tag }) => tag.urn),
    'tag',
  );
  return { tags: [...new Set(urns)].map((tag) => ({ tag })) };
}
