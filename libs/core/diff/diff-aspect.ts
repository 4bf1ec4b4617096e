import { isJsonObject, jsonEquals, memberOf, type Json, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { Difference } from './difference.js';
import { pairItems, type Pair } from './items.js';
import { difference, fieldPlace, itemPlace, itemSentence, nameOf, TOP, valueSentence, type Place } from './place.js';

export interface AspectVersions {
  readonly urn: string;
  readonly aspectName: string;
  /** Absent if the aspect did not exist. */
  readonly previousValue?: JsonObject;
  /** Absent if it was deleted. */
  readonly value?: JsonObject;
}

/** The entities that others read by column, and the array that declares those columns. */
const TABLES = new Set(['dataset', 'druidTable']);
const COLUMNS = new Map([
  ['schemaMetadata', 'fields'],
  ['druidTableSpec', 'columns'],
]);
/** No other aspect has a breaking difference. */
export const BREAKING_ASPECTS = ['status', ...COLUMNS.keys(), ...[...TABLES].map((type) => `${type}Key`)];
const TYPE_FIELDS = ['nativeDataType', 'dataType', 'sqlType', 'type'];
const STAMPS = ['auditStamp', 'created', 'lastModified', 'creationTime', 'updateTime'];
/** Written by the server, and repeating `owners`, `domains` and `columns`. */
const MIRRORS = new Map([
  ['ownership', 'ownerTypes'],
  ['domains', 'domainAssociations'],
  ['druidTableSpec', 'visibleColumns'],
]);
const AUDIT_FIELDS = new Set([...STAMPS, ...MIRRORS.values()]);

export const columnListOf = (aspectName: string): string | undefined => COLUMNS.get(aspectName);
export const mirrorOf = (aspectName: string): string | undefined => MIRRORS.get(aspectName);
export const isStampField = (name: string): boolean => STAMPS.includes(name);

/** What differs between two values of an aspect, field by field. Empty exactly if they are equal. */
export function diffAspect({ urn, aspectName, previousValue, value }: AspectVersions): Difference[] {
  if (jsonEquals(previousValue, value)) return [];
  const entityType = entityTypeOf(urn);
  const removal = TABLES.has(entityType) ? ({ breaking: 'entityRemoved' } as const) : {};
  if (aspectName.toLowerCase() === `${entityType.toLowerCase()}key` && !(previousValue && value)) {
    const found = difference(TOP, `${entityType} ${value ? 'created' : 'deleted'}`, previousValue, value);
    return [{ ...found, ...(!value && removal) }];
  }

  const differences = compareObjects(TOP, previousValue, value, COLUMNS.get(aspectName)).map((found) => {
    if (aspectName !== 'status' || found.path !== 'removed') return found;
    if (found.after === true) return { ...found, description: `${entityType} soft-deleted`, ...removal };
    return found.before === true ? { ...found, description: `${entityType} restored` } : found;
  });
  if (differences.length > 0) return differences;
  return [difference(TOP, `${aspectName} ${value ? 'added' : 'removed'}`, previousValue, value)];
}

function compare(
  place: Place,
  before: Json | undefined,
  after: Json | undefined,
  declaresColumns = false,
): Difference[] {
  if (jsonEquals(before, after)) return [];
  const whole = (): Difference => difference(place, valueSentence(place, before, after), before, after);
  if (AUDIT_FIELDS.has(place.fields[0] ?? '') || AUDIT_FIELDS.has(place.fields.at(-1) ?? '')) {
    return [{ ...whole(), audit: true }];
  }
  if (bothAre(Array.isArray, before, after)) {
    const found = compareArrays(place, (before ?? []) as Json[], (after ?? []) as Json[], declaresColumns);
    return found.length > 0 ? found : [{ ...whole(), audit: true }];
  }
  if (!bothAre(isJsonObject, before, after) || isOtherMember(before, after)) return [whole()];
  const found = compareObjects(place, before as JsonObject | undefined, after as JsonObject | undefined);
  return found.length > 0 ? found : [{ ...whole(), audit: true }];
}

function compareObjects(place: Place, before: JsonObject = {}, after: JsonObject = {}, columns?: string): Difference[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((name) =>
    compare(fieldPlace(place, name), memberOf(before, name), memberOf(after, name), name === columns),
  );
}

function compareArrays(array: Place, before: Json[], after: Json[], declaresColumns: boolean): Difference[] {
  const { pairs, reordered } = pairItems(array.fields.at(-1) ?? '', before, after);
  const differences = pairs.flatMap((pair) => (declaresColumns ? compareColumns : compareItems)(array, pair));
  if (reordered)
    differences.push({ ...difference(array, `${nameOf(array)} reordered`, undefined, undefined), op: 'changed' });
  return differences;
}

function compareItems(array: Place, pair: Pair): Difference[] {
  const place = itemPlace(array, pair);
  const { before, after } = pair;
  if (before !== undefined && after !== undefined) return compare(place, before, after);
  // An entry that only annotates a column does not add or drop it: what came or went is the annotations.
  const annotations = pair.noun === 'column' ? compare(place, withoutName(before), withoutName(after)) : [];
  return annotations.length > 0 ? annotations : [difference(place, itemSentence(array, pair), before, after)];
}

function compareColumns(array: Place, pair: Pair): Difference[] {
  const place = itemPlace(array, pair);
  const { before, after } = pair;
  if (before === undefined || after === undefined) {
    const found = difference(place, itemSentence(array, pair), before, after);
    return [after === undefined ? { ...found, breaking: 'columnDropped' } : found];
  }
  const field = TYPE_FIELDS.find((name) => !jsonEquals(memberOf(before, name), memberOf(after, name)));
  if (field === undefined) return compare(place, before, after);
  const [from, to] = [memberOf(before, field), memberOf(after, field)];
  const description = `${place.subject} retyped from \`${typeName(from)}\` to \`${typeName(to)}\``;
  return [
    { ...difference(fieldPlace(place, field), description, from, to), breaking: 'columnRetyped' },
    ...compare(place, withoutName(before, TYPE_FIELDS), withoutName(after, TYPE_FIELDS)),
  ];
}

function withoutName(column: Json | undefined, others: readonly string[] = []): Json | undefined {
  if (!isJsonObject(column)) return column;
  const left = ['fieldPath', 'name', ...others];
  return Object.fromEntries(Object.entries(column).filter(([name]) => !left.includes(name)));
}

/** A native type's text, or the short name in `{type: {"com.linkedin.schema.NumberType": {}}}`. */
function typeName(type: Json | undefined): string {
  if (typeof type === 'string') return type;
  const union = memberOf(type, 'type');
  return (isJsonObject(union) ? Object.keys(union)[0]?.split('.').at(-1) : undefined) ?? 'none';
}

function bothAre(kind: (value: Json) => boolean, ...values: (Json | undefined)[]): boolean {
  return values.every((value) => value === undefined || kind(value));
}

/** Whether a union of records now holds another of them. */
function isOtherMember(before: Json | undefined, after: Json | undefined): boolean {
  const [from, to] = [before, after].map((value) => (isJsonObject(value) ? Object.keys(value) : []));
  const isMember = (keys: string[] = []): boolean => keys.length === 1 && /^(\w+\.)+[A-Z]\w*$/.test(keys[0] ?? '');
  return isMember(from) && isMember(to) && from?.[0] !== to?.[0];
}
