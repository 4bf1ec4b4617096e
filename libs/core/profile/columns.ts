import { columnMatcher, columnName } from '#base/columns';
import { groupBy } from '#base/multimap';
import { partsOf } from '#base/urn';
import type { AssetColumn, ForeignKey, Place } from '#core/api';
import { annotationsOf, chosenDescription, documentationOf, holderOf, type Annotated } from './annotations.js';
import { joined, type StoredEntity } from './stated.js';
import { deprecationOf } from './statements.js';

/** The aspects of a `schemaField` entity that `schemaOf` reads. */
export const COLUMN_ASPECTS = [
  'status',
  'globalTags',
  'glossaryTerms',
  'documentation',
  'deprecation',
  'structuredProperties',
];

const EDITS = 'editableSchemaMetadata';

interface StoredField extends Annotated {
  readonly fieldPath?: string;
  readonly nativeDataType?: string;
  readonly description?: string;
  readonly nullable?: boolean;
  readonly isPartOfKey?: boolean;
  readonly isPartitioningKey?: boolean;
}

interface Name {
  readonly urn: string;
  readonly aspects: {
    readonly schemaMetadata?: {
      fields?: StoredField[];
      primaryKeys?: string[];
      foreignKeys?: { name?: string; sourceFields?: string[]; foreignDataset?: string; foreignFields?: string[] }[];
    };
    readonly editableSchemaMetadata?: { editableSchemaFieldInfo?: StoredField[] };
    readonly inputFields?: { fields?: { schemaFieldUrn?: string; schemaField?: StoredField }[] };
  };
}

/** What one aspect says of one column. */
interface Entry {
  readonly field: StoredField;
  readonly place: Required<Place>;
}

/** All that is said of one column. */
interface Gathered {
  readonly fieldPath: string;
  readonly declared: Entry[];
  readonly edits: Entry[];
  readonly entities: StoredEntity[];
  isKey?: boolean;
}

type Finder = (path: string) => Gathered | undefined;

/** The columns of all names, each once, with what its edits and `schemaField` entities say under any spelling of its path. */
export function schemaOf(
  names: readonly Name[],
  columnEntities: readonly StoredEntity[],
): { columns: AssetColumn[]; foreignKeys: ForeignKey[] } {
  const columns: Gathered[] = [];
  const ownFinders = names.map((name) => addColumns(columns, declaredBy(name)));
  const anywhere = finderOf(columns.map((column) => [column.fieldPath, column]));
  const present = columnEntities.filter(({ aspects }) => aspects.status?.removed !== true);
  const entitiesOf = groupBy(present, ({ urn }) => partsOf(urn)[0]);
  const foreignKeys = names.flatMap((name, at) => {
    const find: Finder = (path) => ownFinders[at]?.(path) ?? anywhere(path);
    for (const edit of editsOf(name)) find(edit.place.fieldPath)?.edits.push(edit);
    for (const entity of entitiesOf.get(name.urn) ?? []) find(pathIn(entity.urn))?.entities.push(entity);
    for (const key of name.aspects.schemaMetadata?.primaryKeys ?? []) Object.assign(find(key) ?? {}, { isKey: true });
    return foreignKeysOf(name, find);
  });
  return { columns: columns.map(columnOf), foreignKeys: joined(foreignKeys) };
}

/** Where a person's edit of the column goes so that it shows: onto the text that shows now, else to this name if it can hold it. */
export function columnEditPlace({ description, edits, from, fieldPath }: AssetColumn, name: string): Required<Place> {
  const shown = description?.edited ? description.from[0] : undefined;
  const place = shown ?? [...edits, ...from].find(({ urn }) => urn === name) ?? from[0];
  return { urn: place?.urn ?? name, aspect: EDITS, fieldPath: place?.fieldPath ?? fieldPath };
}

/** Joins two fields only if each is the other's best match, so that `id` and `ID` of one schema stay two columns. */
function addColumns(columns: Gathered[], entries: readonly Entry[]): Finder {
  const earlier = finderOf(columns.map((column) => [column.fieldPath, column]));
  const own = finderOf(entries.map((entry) => [entry.place.fieldPath, entry]));
  return finderOf(
    entries.map((entry) => {
      const { fieldPath } = entry.place;
      const match = earlier(fieldPath);
      const isSame = match !== undefined && own(match.fieldPath) === entry;
      const column = isSame ? match : { fieldPath, declared: [], edits: [], entities: [] };
      if (!isSame) columns.push(column);
      column.declared.push(entry);
      return [fieldPath, column];
    }),
  );
}

function finderOf<Item>(byPath: readonly (readonly [string, Item])[]): (path: string) => Item | undefined {
  const items = new Map<string | undefined, Item>(byPath.toReversed());
  const match = columnMatcher(byPath.map(([path]) => path));
  return (path) => items.get(match(path));
}

function pathIn(columnUrn: string): string {
  return partsOf(columnUrn)[1] ?? columnUrn;
}

function entriesOf(urn: string, aspect: string, fields: readonly StoredField[] = []): Entry[] {
  return fields.flatMap((field) =>
    field.fieldPath === undefined ? [] : { field, place: { urn, aspect, fieldPath: field.fieldPath } },
  );
}

function declaredBy({ urn, aspects: { schemaMetadata, inputFields } }: Name): Entry[] {
  if (schemaMetadata) return entriesOf(urn, 'schemaMetadata', schemaMetadata.fields);
  const inputs = inputFields?.fields?.map(
    ({ schemaField, schemaFieldUrn: read }) => schemaField ?? { fieldPath: read && columnName(pathIn(read)) },
  );
  return entriesOf(urn, 'inputFields', inputs);
}

function editsOf({ urn, aspects }: Name): Entry[] {
  return entriesOf(urn, EDITS, aspects.editableSchemaMetadata?.editableSchemaFieldInfo);
}

function foreignKeysOf({ urn, aspects }: Name, find: Finder): ForeignKey[] {
  return (aspects.schemaMetadata?.foreignKeys ?? []).flatMap(
    ({ name = '', sourceFields = [], foreignDataset, foreignFields = [] }) =>
      foreignDataset === undefined
        ? []
        : {
            name,
            columns: sourceFields.map(pathIn).map((path) => find(path)?.fieldPath ?? columnName(path)),
            foreignDataset,
            foreignColumns: foreignFields.map(pathIn).map(columnName),
            from: [{ urn, aspect: 'schemaMetadata' }],
          },
  );
}

function columnOf({ fieldPath, declared, edits, entities, isKey }: Gathered): AssetColumn {
  const fields = declared.map(({ field }) => field);
  const entries = [...declared, ...edits];
  const holders = [
    ...entries.map(({ field, place }) => ({ value: field, placeOf: () => place })),
    ...entities.map(holderOf),
  ];
  const documentation = documentationOf(holders);
  return {
    fieldPath,
    type: fields.find(({ nativeDataType }) => nativeDataType)?.nativeDataType,
    isKey: isKey ?? fields.some(({ isPartOfKey }) => isPartOfKey),
    isPartition: fields.some(({ isPartitioningKey }) => isPartitioningKey),
    // A source that does not know says false, which is the model's default.
    nullable: fields.some(({ nullable }) => nullable) || fields[0]?.nullable,
    from: declared.map(({ place }) => place),
    edits: edits.map(({ place }) => place),
    description: chosenDescription([
      ...entries.map(({ field, place }) => ({
        text: field.description,
        edited: place.aspect === EDITS,
        from: [place],
      })),
      ...documentation.map((each) => ({ ...each, edited: false })),
    ]),
    documentation,
    deprecation: deprecationOf(entities),
    ...annotationsOf(holders),
  };
}
