import { plainPath } from '#base/columns';
import { isJsonObject, jsonEquals, memberOf, stringifyJson, type Json, type JsonObject } from '#base/json';
import { appendTo } from '#base/multimap';
import type { Noun } from './difference.js';

/** An array item with its key, on either side or both. */
export interface Pair {
  readonly noun: Noun;
  readonly key: string;
  readonly before?: Json;
  readonly after?: Json;
}

/** The first of these fields that every item has identifies the items, in a custom aspect too. */
const KEY_FIELDS: readonly (readonly [string, Noun])[] = [
  ['fieldPath', 'column'],
  ['owner', 'owner'],
  ['tag', 'tag'],
  ['domain', 'domain'],
  ['propertyUrn', 'property'],
  ['downstreams', 'column lineage'],
  ['dataset', 'item'],
  ['destinationUrn', 'item'],
  ['schemaFieldUrn', 'item'],
  ['id', 'item'],
  ['urn', 'item'],
  ['key', 'item'],
  ['name', 'item'],
  ['user', 'item'],
  ['url', 'link'],
];

/** The field that identifies this item, whatever the others of its array have. */
export function keyFieldOf(item: JsonObject): string | undefined {
  return KEY_FIELDS.find(([name]) => memberOf(item, name) !== undefined)?.[0];
}

const NOUNS_BY_ARRAY = new Map<string, Noun>([
  ['terms', 'term'],
  ['tags', 'tag'],
  ['domains', 'domain'],
  ['upstreams', 'upstream'],
  ['columns', 'column'],
]);

/**
 * Pairs the items of two arrays by key, in the order of `before` and then of what is new. Among items of one key, equal
 * ones pair first. Records without a key field share one key, so those that differ pair by position.
 */
export function pairItems(
  array: string,
  before: readonly Json[],
  after: readonly Json[],
): { pairs: Pair[]; reordered: boolean } {
  const all = [...before, ...after];
  const [field, kind] = KEY_FIELDS.find(([name]) => all.every((item) => memberOf(item, name) !== undefined)) ?? [];
  const noun = NOUNS_BY_ARRAY.get(array) ?? kind ?? 'item';
  const keyOf = (item: Json): string => (field ? fieldKey(item, field) : scalarKey(item));
  const keyAt = (item: Json, at: number): string => keyOf(item) || `#${at + 1}`;
  // A first ingest has nothing to pair, and the texts below would be most of its cost.
  if (before.length === 0)
    return { pairs: after.map((item, at) => ({ noun, key: keyAt(item, at), after: item })), reordered: false };

  const partners = new Map<number, number>();
  const taken = new Set<number>();
  for (const identify of [canonicalText, keyOf]) {
    const waiting = placesBy(after, identify, taken);
    for (const [at, item] of before.entries()) {
      const partner = partners.has(at) ? undefined : waiting.get(identify(item))?.pop();
      if (partner === undefined) continue;
      partners.set(at, partner);
      taken.add(partner);
    }
  }

  const kept = before.map((item, at) => ({
    noun,
    key: keyAt(item, at),
    before: item,
    after: after[partners.get(at) ?? -1],
  }));
  const added = after.flatMap((item, at) => (taken.has(at) ? [] : [{ noun, key: keyAt(item, at), after: item }]));
  const order = before.flatMap((_item, at) => partners.get(at) ?? []);
  return {
    pairs: [...kept, ...added],
    reordered: !jsonEquals(
      order,
      order.toSorted((a, b) => a - b),
    ),
  };
}

/** The free places of each identity, last first. */
function placesBy(
  items: readonly Json[],
  identify: (item: Json) => string,
  taken: ReadonlySet<number>,
): Map<string, number[]> {
  const places = new Map<string, number[]>();
  for (const [at, item] of [...items.entries()].reverse()) {
    if (!taken.has(at)) appendTo(places, identify(item), at);
  }
  return places;
}

/** A version 2 field path spells out types, as in `[version=2.0].[type=int].id`. The column is `id` whatever its type. */
function fieldKey(item: Json, field: string): string {
  const value = memberOf(item, field) ?? '';
  const key = Array.isArray(value) ? value.map(scalarKey).join(', ') : scalarKey(value);
  return field === 'fieldPath' ? plainPath(key) : key;
}

/** A union that holds a scalar is named by it. Other records and arrays have no key. */
function scalarKey(item: Json): string {
  const [sole, ...others] = isJsonObject(item) ? Object.values(item) : [item];
  return others.length > 0 || sole === undefined || typeof sole === 'object' ? '' : String(sole);
}

export function canonicalText(item: Json): string {
  return stringifyJson(withSortedKeys(item));
}

function withSortedKeys(value: Json | undefined): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  return isJsonObject(value) ? { sorted: sortedEntries(value) } : value;
}

function sortedEntries(object: JsonObject): unknown[] {
  return Object.keys(object)
    .sort()
    .map((key) => [key, withSortedKeys(object[key])]);
}
