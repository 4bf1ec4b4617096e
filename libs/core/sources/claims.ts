import { jsonEquals, type Json } from '#base/json';
import { digestOf, type Place } from './place.js';
import type { Statement } from './statement.js';

/** What one source says of one item, apart from what the item holds. */
export interface Claim {
  readonly by: Statement;
  /** Absent if a person has removed the item. */
  readonly value?: Json;
}

/** All that is claimed of an item and of what it holds. A value follows from it. */
export interface Item {
  /** At most one for each source. The one whose value changed last is last. */
  readonly claims: readonly Claim[];
  readonly parts: ReadonlyMap<string, Item>;
}

export const UNCLAIMED: Item = { claims: [], parts: new Map() };

export function isEdit({ by }: Claim): boolean {
  return by.kind === 'edit';
}

/** A person's claim stands over the others. Among those, the latest news does. */
export function standing(place: Place, { claims }: Pick<Item, 'claims'>): Claim | undefined {
  return (place.isStamp ? undefined : claims.find(isEdit)) ?? claims.at(-1);
}

export function partOf(item: Item, key: string): Item {
  return item.parts.get(key) ?? UNCLAIMED;
}

/** Builds an item from a result for each key. A removal lasts only while some source states what it removed. */
export function itemOf(claims: readonly Claim[], keys: Iterable<string>, partAt: (key: string) => Item): Item {
  const parts = new Map<string, Item>();
  for (const key of keys) {
    const part = partAt(key);
    if (part !== UNCLAIMED) parts.set(key, part);
  }
  const lapsed = claims.some(({ value }) => value === undefined) && !hasSource({ claims, parts });
  const left = lapsed ? claims.filter(({ value }) => value !== undefined) : claims;
  if (parts.size > 0) return { claims: left, parts };
  return left.length > 0 ? { claims: left, parts: UNCLAIMED.parts } : UNCLAIMED;
}

export function keysOf(...all: ({ readonly parts: ReadonlyMap<string, unknown> } | undefined)[]): Set<string> {
  const keys = new Set<string>();
  for (const each of all) for (const key of each?.parts.keys() ?? []) keys.add(key);
  return keys;
}

/** Whether anyone but a person states the item, or something in it. */
export function hasSource({ claims, parts }: Item): boolean {
  return !claims.every(isEdit) || [...parts.values()].some(hasSource);
}

export function withoutEdits(item: Item): Item {
  const claims = item.claims.filter((claim) => !isEdit(claim));
  return itemOf(claims, item.parts.keys(), (key) => withoutEdits(partOf(item, key)));
}

/** A claim that says what a replaced one said takes its place, so that saying the same again wins nothing. */
export function withClaim(claims: readonly Claim[], claim: Claim, isReplaced: (claim: Claim) => boolean): Claim[] {
  const same = claims.findLast((other) => isReplaced(other) && jsonEquals(other.value, claim.value));
  const left = claims.filter((other) => other === same || !isReplaced(other));
  return same ? left.map((other) => (other === same ? claim : other)) : [...left, claim];
}

/** Names an item in a `Repeat`, without holding any of its text. */
export function itemDigest(path: readonly string[]): string {
  return digestOf(JSON.stringify(path));
}
