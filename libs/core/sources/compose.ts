import { isJsonObject, jsonEquals, memberOf, type Json, type JsonObject } from '#base/json';
import { appendTo } from '#base/multimap';
import { hasSource, partOf, standing, type Item } from './claims.js';
import type { Place } from './place.js';

/** Values that give the order of items, and what a record needs and nobody states any more. The first counts most. */
interface Guides {
  /** What a write proposed. An item of it that nobody claims stays. */
  readonly sent?: Json;
  readonly others: readonly (Json | undefined)[];
}

/** The value that follows from the claims. It is `sent` itself if no claim stands in the way of that. */
export function compose(
  top: Place,
  item: Item,
  { sent, others }: { sent?: JsonObject; others: readonly (JsonObject | undefined)[] },
): JsonObject | undefined {
  const value = valueOf(top, item, { sent, others }, hasSource(item));
  if (!isJsonObject(value)) return undefined;
  const mirroring = (source: JsonObject | undefined): JsonObject => {
    const mirrored = top.mirror === undefined ? undefined : memberOf(source, top.mirror);
    return top.mirror === undefined || mirrored === undefined ? value : { ...value, [top.mirror]: mirrored };
  };
  return sent && jsonEquals(mirroring(sent), sent) ? sent : mirroring(others[0]);
}

function valueOf(place: Place, item: Item, { sent, others }: Guides, isNeeded: boolean): Json | undefined {
  const claim = standing(place, item);
  if (claim && claim.value === undefined && !isNeeded) return undefined;
  if (!claim && sent === undefined && place.isDeclaredColumn) return undefined;
  const splits = [sent, ...others].map((guide) => (guide === undefined ? undefined : place.split(guide)));
  const partAt = (key: string, needed: boolean): Json | undefined => {
    const [inSent, ...inOthers] = splits.map((split) => split?.parts.get(key));
    return valueOf(place.part(key), partOf(item, key), { sent: inSent, others: inOthers }, needed);
  };

  const parts = new Map<string, Json>();
  const orders = [...splits, item].map((each) => [...(each?.parts.keys() ?? [])]);
  for (const key of orders.reduce(interleave)) {
    const part = partAt(key, false);
    if (part !== undefined) parts.set(key, part);
  }
  const isHeld = claim !== undefined || sent !== undefined || [...parts.keys()].some((key) => !place.part(key).isStamp);
  const own = claim?.value === undefined ? splits.find(Boolean)?.own : claim.value;
  if (!isHeld && !isNeeded) return undefined;
  const base = own === undefined ? emptyAt(place) : own;
  if (base === undefined) return undefined;

  for (const name of place.required) {
    if (parts.has(name) || memberOf(base, name) !== undefined) continue;
    const part = partAt(name, true);
    if (part !== undefined) parts.set(name, part);
  }
  return place.join({ own: base, parts });
}

function emptyAt({ kind, isListed }: Place): Json | undefined {
  if (kind === 'field' || isListed) return undefined;
  return kind === 'list' ? [] : {};
}

/** The first order, with each key that only the second has after the key that it follows there. */
function interleave(first: string[], second: string[]): string[] {
  if (first.length === 0 || second.length === 0) return first.length === 0 ? second : first;
  const known = new Set(first);
  const followers = new Map<string | undefined, string[]>();
  let anchor: string | undefined;
  for (const key of second) {
    if (known.has(key)) anchor = key;
    else appendTo(followers, anchor, key);
  }
  return [...(followers.get(undefined) ?? []), ...first.flatMap((key) => [key, ...(followers.get(key) ?? [])])];
}
