import { memberOf, type JsonObject } from '#base/json';
import { groupBy } from '#base/multimap';
import { entityTypeOf } from '#base/urn';
import type { Planner } from '#core/events';
import { objectsIn } from '#core/indexing';
import type { Descriptions, Tag } from '../event/describing.js';
import { advance, byField, fieldBeside, listBeside, putLists, type FacetMark, type FacetMarks } from './beside.js';
import { digestOf, type Stamped } from './state.js';

export type StampedDescriptions = { readonly [Facet in keyof Descriptions]: Stamped<NonNullable<Descriptions[Facet]>> };

const COLUMN_EDITS = 'editableSchemaMetadata';

/** Applies those of an entity's documentation, owners and tags that are the latest so far. */
export function describe(
  planner: Planner,
  urn: string,
  marks: FacetMarks,
  source: string,
  facets: StampedDescriptions,
): void {
  const markOf = (facet: string, { at, value }: Stamped<unknown>): FacetMark | undefined =>
    advance(marks, facet, at, digestOf(value));
  const ofSource = (facet: string): string => (planner.keep === 'sources' ? `${facet} ${source}` : facet);
  const type = entityTypeOf(urn);
  const { description, owners, tags } = facets;

  const described = description && markOf('description', description);
  const info = type === 'dataset' ? 'datasetProperties' : `${type}Info`;
  if (described) fieldBeside(planner, [urn, info, 'description'], described, description.value);

  const owned = owners && markOf(ofSource('owners'), owners);
  if (owned) stateList(planner, [urn, 'ownership', 'owners', 'owner'], owned, owners.value);

  const tagged = tags && markOf(ofSource('tags'), tags);
  if (!tagged) return;
  const whole = tags.value.filter(({ column }) => column === undefined || type !== 'dataset');
  stateList(
    planner,
    [urn, 'globalTags', 'tags', 'tag'],
    tagged,
    whole.map(({ tag }) => ({ tag })),
  );
  const onColumns = type === 'dataset' && markOf(ofSource('column tags'), tags);
  if (onColumns) stateColumnTags(planner, urn, onColumns, tags.value);
}

function stateList(
  planner: Planner,
  [urn, aspectName, list, key]: readonly [urn: string, aspectName: string, list: string, key: string],
  mark: FacetMark,
  ours: readonly JsonObject[],
): void {
  if (ours.length + mark.added.length === 0) return;
  const listed = listBeside(planner, planner.read(urn, aspectName)?.[list], mark.added, ours, byField(key));
  mark.added = listed.added;
  putLists(planner, urn, aspectName, { [list]: listed });
}

function stateColumnTags(planner: Planner, urn: string, mark: FacetMark, tags: readonly Tag[]): void {
  const ours = tags.flatMap(({ tag, column }) => (column === undefined ? [] : [{ column, entry: { tag } }]));
  if (ours.length + mark.added.length === 0) return;
  const columns = objectsIn(planner.read(urn, COLUMN_EDITS)?.editableSchemaFieldInfo);
  const stored = columns.flatMap(({ fieldPath, globalTags }) =>
    objectsIn(memberOf(globalTags, 'tags')).map((entry) => ({ column: fieldPath as string, entry })),
  );
  const keyOf = ({ column, entry }: JsonObject): string => JSON.stringify([column, memberOf(entry, 'tag')]);
  const { items, stated, added } = listBeside(planner, stored, mark.added, ours, keyOf);
  mark.added = added;

  const untagged = columns.map(({ globalTags, ...rest }) => rest).filter((rest) => Object.keys(rest).length > 1);
  const putOn = (base: readonly JsonObject[], pairs: readonly JsonObject[]): JsonObject[] => {
    const byPath = new Map(base.map((column) => [column.fieldPath, column]));
    for (const [fieldPath = '', own] of groupBy(pairs, ({ column }) => column))
      byPath.set(fieldPath, {
        fieldPath,
        ...byPath.get(fieldPath),
        globalTags: { tags: own.map(({ entry }) => entry ?? {}) },
      });
    return [...byPath.values()];
  };
  putLists(planner, urn, COLUMN_EDITS, {
    editableSchemaFieldInfo: { items: putOn(untagged, items), stated: putOn([], stated) },
  });
}
