import { memberOf, type Json, type JsonObject } from '#base/json';
import { groupBy } from '#base/multimap';
import { columnUrn } from '#core/indexing';
import type { DraftField } from '../../draft.js';
import type { Layer } from '../layer.js';
import { withInput, type Edit, type Step } from './edit.js';
import { matcherOf, RESOURCE, RESOURCES, resourcesOf, type Resource, type ResourceRef } from './resource.js';

/** Tags and terms differ only in these names. */
interface Kind {
  readonly noun: 'Tag' | 'Term';
  readonly entityType: string;
  readonly aspectName: string;
  readonly list: string;
  readonly key: string;
}

type Input = ResourceRef & { resources?: ResourceRef[] } & Partial<
    Record<'tagUrn' | 'termUrn', string> & Record<'tagUrns' | 'termUrns', string[]>
  >;
type Change = (kind: Kind, labels: readonly string[], resources: readonly Resource[], edit: Edit) => Promise<void>;

const TAGS: Kind = { noun: 'Tag', entityType: 'tag', aspectName: 'globalTags', list: 'tags', key: 'tag' };
const TERMS: Kind = {
  noun: 'Term',
  entityType: 'glossaryTerm',
  aspectName: 'glossaryTerms',
  list: 'terms',
  key: 'urn',
};

/** The aspects of a dataset that have an entry for each column, with the list that holds them. */
const COLUMN_EDITS = ['editableSchemaMetadata', 'editableSchemaFieldInfo'] as const;
const COLUMN_LISTS = [COLUMN_EDITS, ['schemaMetadata', 'fields']] as const;

export const labels: readonly Layer[] = [TAGS, TERMS].map((kind) => {
  const { noun } = kind;
  const name = noun.toLowerCase();
  const changing = (inputType: string, change: Change): DraftField =>
    withInput(inputType, async (input: Input, edit) => {
      const urns = [input.tagUrns ?? input.termUrns ?? input.tagUrn ?? input.termUrn ?? []].flat();
      await change(kind, urns, await resourcesOf(input.resources ?? [input], edit), edit);
    });
  return {
    types: `
      input ${noun}AssociationInput { ${name}Urn: String!, ${RESOURCE} }
      input Add${noun}sInput { ${name}Urns: [String!]!, ${RESOURCE} }
      input BatchAdd${noun}sInput { ${name}Urns: [String!]!, ${RESOURCES} }
      input BatchRemove${noun}sInput { ${name}Urns: [String!]!, ${RESOURCES} }
    `,
    fields: {
      Mutation: {
        [`add${noun}`]: changing(`${noun}AssociationInput`, add),
        [`add${noun}s`]: changing(`Add${noun}sInput`, add),
        [`batchAdd${noun}s`]: changing(`BatchAdd${noun}sInput`, add),
        [`remove${noun}`]: changing(`${noun}AssociationInput`, remove),
        [`batchRemove${noun}s`]: changing(`BatchRemove${noun}sInput`, remove),
      },
    },
  };
});

/** Setting only the item's key leaves one that is there as it is, with its context and attribution. */
async function add(kind: Kind, urns: readonly string[], resources: readonly Resource[], edit: Edit): Promise<void> {
  const labels = await edit.existing(urns, kind.entityType);
  for (const { urn, fieldPath } of resources) {
    const [aspectName, ...column] =
      fieldPath === undefined ? [kind.aspectName] : [...COLUMN_EDITS, fieldPath, kind.aspectName];
    edit.patch(
      urn,
      aspectName,
      labels.map((label) => [[...column, kind.list, label, kind.key], label]),
    );
  }
}

/** A column's label goes wherever it is stated: in an edit, in the source's schema, or in the column's own entity. */
async function remove(kind: Kind, urns: readonly string[], resources: readonly Resource[], edit: Edit): Promise<void> {
  const labels = new Set<Json | undefined>(urns.map((urn) => edit.locate(urn, kind.entityType).urn));
  const removeFrom = (urn: string, aspectName: string, path: readonly string[], stated: Json | undefined): void => {
    const items = (memberOf(stated, kind.list) ?? []) as Record<string, string>[];
    const found = items.map((item) => item[kind.key] ?? '').filter((label) => labels.has(label));
    edit.patch(
      urn,
      aspectName,
      found.map((label) => [[...path, kind.list, label]]),
    );
  };
  const fromResource = async ({ urn, fieldPath }: Resource): Promise<void> => {
    const own = fieldPath === undefined ? urn : columnUrn(urn, fieldPath);
    const stated =
      fieldPath === undefined ? edit.current(own, kind.aspectName) : edit.reads.value({ urn: own }, kind.aspectName);
    removeFrom(own, kind.aspectName, [], await stated);
    if (fieldPath === undefined) return;
    for (const [aspectName, list] of COLUMN_LISTS)
      for (const entry of (await entriesOf(urn, aspectName, list, edit)).get(fieldPath) ?? [])
        removeFrom(urn, aspectName, [list, entry.fieldPath, kind.aspectName], entry[kind.aspectName]);
  };
  await Promise.all(resources.map(fromResource));
}

/** Replaces a part of a column's edit, or without a value removes it, also where the column was spelled otherwise. */
export async function setOnColumn(
  urn: string,
  fieldPath: string,
  part: string,
  value: Json | undefined,
  edit: Edit,
): Promise<void> {
  const [aspectName, list] = COLUMN_EDITS;
  const entries = (await entriesOf(urn, aspectName, list, edit)).get(fieldPath) ?? [];
  const others = entries.filter((entry) => entry.fieldPath !== fieldPath);
  edit.patch(urn, aspectName, [
    ...others.map((entry): Step => [[list, entry.fieldPath, part]]),
    [[list, fieldPath, part], value],
  ]);
}

type Entry = JsonObject & { fieldPath: string };

/** By the schema's spelling of their column. */
function entriesOf(
  urn: string,
  aspectName: string,
  list: string,
  edit: Edit,
): Promise<Map<string | undefined, Entry[]>> {
  return edit.reads.once(['entries', urn, aspectName], async () => {
    const match = await matcherOf(urn, edit);
    const entries = (await edit.current<Record<string, Entry[]>>(urn, aspectName))?.[list] ?? [];
    return groupBy(entries, ({ fieldPath }) => match(fieldPath));
  });
}
