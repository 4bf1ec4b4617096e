import type { Json, JsonObject } from '#base/json';
import type { Planner } from '#core/events';
import { objectsIn } from '#core/indexing';
import { compareText, digestOf } from './state.js';

// Events share aspects with people and connectors. So each facet remembers what it has added, and takes back only that.

export interface FacetMark {
  at: number;
  /** Breaks a tie in time. */
  rank: string;
  added: string[];
}

export type FacetMarks = Record<string, FacetMark | undefined>;

/** Moves a facet's mark to this statement and gives it, unless the same or a later one has been applied. */
export function advance(marks: FacetMarks, facet: string, at: number, rank: string): FacetMark | undefined {
  const known = marks[facet];
  if (known && (known.at > at || (known.at === at && known.rank >= rank))) return undefined;
  return (marks[facet] = { at, rank, added: known?.added ?? [] });
}

export interface Listed {
  readonly items: JsonObject[];
  /** Those of them that events state. */
  readonly stated: JsonObject[];
  readonly added: string[];
}

/** Others' items as they are, then ours in the order of their keys. */
export function listBeside(
  { keep }: Planner,
  stored: Json | undefined,
  added: readonly string[],
  ours: readonly JsonObject[],
  keyOf: (item: JsonObject) => string,
): Listed {
  const ourKeys = new Map(ours.map((item) => [keyOf(item), item]));
  const formerKeys = new Set(added);
  const others = objectsIn(stored).filter((item) => !formerKeys.has(keyOf(item)));
  const taken = new Set(others.map(keyOf));
  const mine = [...ourKeys].filter(([key]) => !taken.has(key)).sort(([a], [b]) => compareText(a, b));
  const items = [...others, ...mine.map(([, item]) => item)];
  // With this setting the pipeline knows each item's sources, and keeps what we withdraw and another still states.
  const stated = keep === 'sources' ? items.filter((item) => ourKeys.has(keyOf(item))) : items.slice(others.length);
  return { items, stated, added: [...new Set(stated.map(keyOf))] };
}

/** States one field, unless somebody else has written it. An empty value takes ours back. */
export function fieldBeside(
  planner: Planner,
  [urn, aspectName, field]: readonly [urn: string, aspectName: string, field: string],
  mark: FacetMark,
  value: Json | undefined,
): void {
  const { [field]: current, ...rest } = planner.read(urn, aspectName) ?? {};
  if (current && !mark.added.includes(digestOf(current))) return;
  mark.added = value ? [digestOf(value)] : [];
  if (value) planner.put(urn, aspectName, { ...rest, [field]: value }, { [field]: value });
  else if (current && Object.keys(rest).length > 0) planner.put(urn, aspectName, rest, {});
  else if (current) planner.remove(urn, aspectName);
}

/** Leaves no aspect whose lists are all empty, as there would be none had the events come in another order. */
export function putLists(
  planner: Planner,
  urn: string,
  aspectName: string,
  lists: Record<string, Omit<Listed, 'added'>>,
  required: JsonObject = {},
): void {
  const stored = planner.read(urn, aspectName);
  const pick = (side: 'items' | 'stated'): JsonObject =>
    Object.fromEntries(Object.entries(lists).map(([field, listed]) => [field, listed[side]]));
  const hasItems = (value: JsonObject | undefined): boolean =>
    Object.values(value ?? {}).some((part) => Array.isArray(part) && part.length > 0);
  if (!stored && !hasItems(pick('items'))) return;
  const value = { ...required, ...stored, ...pick('items') };
  planner.put(urn, aspectName, value, pick('stated'));
  if (!hasItems(value) && !hasItems(planner.read(urn, aspectName))) planner.remove(urn, aspectName);
}

/** A function for the key of items that one field identifies. */
export function byField(field: string): (item: JsonObject) => string {
  return (item) => item[field] as string;
}
