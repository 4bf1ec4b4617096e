import { didYouMean, quote } from '#base/errors';
import { isJsonObject, stringifyJson, type Json } from '#base/json';
import type { Leaf, SearchField, SearchFieldType } from '../model.js';
import type { AnnotatedLeaf, FaultListener } from './leaf-finder.js';
import { leafAt, type Step } from './leaf.js';
import { booleanOption, numberOption, stringOption, stringsOption } from './options.js';

const QUERIED_TYPES: readonly SearchFieldType[] = ['TEXT', 'TEXT_PARTIAL', 'WORD_GRAM', 'URN', 'URN_PARTIAL'];
const MAP_TYPES: readonly SearchFieldType[] = ['OBJECT', 'MAP_ARRAY'];
const FIELD_TYPES: readonly SearchFieldType[] = [
  ...QUERIED_TYPES,
  ...MAP_TYPES,
  'KEYWORD',
  'BOOLEAN',
  'COUNT',
  'DATETIME',
  'DOUBLE',
  'BROWSE_PATH',
  'BROWSE_PATH_V2',
];

/** When two leaves of an aspect ask for one name, the later is named by its path, or dropped if that runs through a list. */
export function searchFieldsOf(leaves: readonly AnnotatedLeaf[], onFault: FaultListener): SearchField[] {
  const fields = new Map<string, SearchField>();
  for (const leaf of leaves) {
    const path = leaf.steps.map(({ segment }) => segment);
    const wanted =
      stringOption(leaf.annotation.fieldName) ??
      path.findLast((segment) => segment !== '*' && segment !== '$key') ??
      '';
    const name = fields.has(wanted) ? path.join('_').replaceAll('*', '') : wanted;
    if (!name.includes('__') && !fields.has(name))
      fields.set(name, searchField(name, leaf, fieldTypeOf(leaf, onFault)));
  }
  return [...fields.values()];
}

function searchField(fieldName: string, { steps, annotation }: AnnotatedLeaf, fieldType: SearchFieldType): SearchField {
  const selects = steps.at(-1)?.selects;
  const isMap = selects === 'values' || (selects === 'keys' && MAP_TYPES.includes(fieldType));
  return {
    ...(isMap ? entriesAt(steps) : leafAt(steps)),
    fieldName,
    fieldType,
    isMap,
    aliases: stringsOption(annotation.fieldNameAliases),
    queryByDefault: booleanOption(annotation.queryByDefault) ?? QUERIED_TYPES.includes(fieldType),
    boostScore: numberOption(annotation.boostScore) ?? 1,
    enableAutocomplete: annotation.enableAutocomplete === true,
    addToFilters: annotation.addToFilters === true,
    filterName: stringOption(annotation.filterNameOverride) ?? fieldName,
    hasValuesFieldName: stringOption(annotation.hasValuesFieldName),
    numValuesFieldName: stringOption(annotation.numValuesFieldName),
    addHasValuesToFilters: annotation.addHasValuesToFilters === true,
    hasValuesFilterName: stringOption(annotation.hasValuesFilterNameOverride),
    weightsPerFieldValue: weightsOf(annotation.weightsPerFieldValue),
  };
}

function fieldTypeOf({ annotation, steps, type, site }: AnnotatedLeaf, onFault: FaultListener): SearchFieldType {
  const written = stringOption(annotation.fieldType);
  const known = FIELD_TYPES.find((fieldType) => fieldType === written);
  if (known) return known;
  if (written !== undefined)
    onFault(site, `${quote(written)} is not a search fieldType.${didYouMean(written, FIELD_TYPES)}`);
  if (steps.at(-1)?.selects === 'values') return 'KEYWORD';
  if (type.kind === 'int') return 'COUNT';
  return type.kind === 'float' || type.kind === 'double' ? 'DOUBLE' : 'TEXT';
}

/** A map as `key=value` strings, one for each item where the values are lists. */
function entriesAt(steps: readonly Step[]): Leaf {
  const maps = leafAt(steps.slice(0, -1));
  return {
    path: steps.map(({ segment }) => segment),
    valuesIn(aspect) {
      const entries: string[] = [];
      for (const map of maps.valuesIn(aspect).filter(isJsonObject))
        for (const [key, value] of Object.entries(map))
          for (const item of Array.isArray(value) ? value : [value])
            entries.push(`${key}=${typeof item === 'string' ? item : stringifyJson(item)}`);
      return entries;
    },
  };
}

function weightsOf(value: Json | undefined): Record<string, number> | undefined {
  if (!isJsonObject(value)) return undefined;
  return Object.fromEntries(
    Object.entries(value).filter((entry): entry is [string, number] => typeof entry[1] === 'number'),
  );
}
