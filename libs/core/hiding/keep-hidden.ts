import { getOwn, isJsonObject, jsonEquals, setOwn, type Json, type JsonObject } from '#base/json';
import type { Type } from '#model/pdl';
import { canonicalText, keyFieldOf, pairItems } from '#core/diff';
import { hasEssentials, itemTypeOf, partOf } from './parts.js';
import { isHidden, rootOf, seenOf, withoutHidden, type Sight } from './without-hidden.js';

/** A write gives a value to a field that has room for one, and holds a hidden one. */
export class ReplacesHidden extends Error {
  constructor(readonly path: readonly string[]) {
    super(`${path.join('.') || 'it'} holds a value that is hidden from you, and a write may not replace that`);
  }
}

/** It only annotates a column, so removing it does not remove the column. */
const COLUMN_NOTES = 'com.linkedin.schema.EditableSchemaFieldInfo';

/**
 * What to store for a value from a caller who saw `withoutHidden` of the stored one: the sent value, with the hidden parts where they
 * were. An item that the caller removes, such as a column, takes with it what is hidden inside it.
 */
export function keepHidden(sight: Sight, stored: JsonObject, sent: JsonObject): JsonObject {
  return keep(sight, { stored, seen: withoutHidden(sight, stored), sent }, rootOf(sight), []) as JsonObject;
}

/** What is left when such a caller deletes the aspect: its hidden parts, and what they cannot be without. */
export function hiddenRemains(sight: Sight, stored: JsonObject): JsonObject | undefined {
  const seen = withoutHidden(sight, stored);
  return seen === stored ? undefined : (remainsOf(sight, stored, seen, rootOf(sight)) as JsonObject);
}

interface Versions<Value = Json> {
  readonly stored: Value;
  readonly seen: Value | undefined;
  readonly sent: Value;
}

function keep(sight: Sight, { stored, seen, sent }: Versions, type: Type | undefined, path: string[]): Json {
  if (seen === stored) return sent;
  if (jsonEquals(seen, sent) || jsonEquals(stored, sent)) return stored;
  if (Array.isArray(stored) && Array.isArray(sent))
    return keepItems(sight, stored, sent, itemTypeOf(sight.model, type), path);
  if (isJsonObject(stored) && isJsonObject(seen) && isJsonObject(sent))
    return keepParts(sight, { stored, seen, sent }, type, path);
  throw new ReplacesHidden(path);
}

function keepParts(sight: Sight, all: Versions<JsonObject>, type: Type | undefined, path: string[]): JsonObject {
  const holder = type && sight.model.resolve(type);
  const kept = { ...all.sent };
  for (const [key, stored] of Object.entries(all.stored)) {
    const [seen, sent, part] = [getOwn(all.seen ?? {}, key), getOwn(all.sent, key), partOf(holder, key)];
    if (stored === undefined || seen === stored) continue;
    if (sent === undefined && holder?.kind === 'union') throw new ReplacesHidden(path);
    if (isHidden(sight, key)) setOwn(kept, key, stored);
    else if (sent === undefined) setOwn(kept, key, remainsOf(sight, stored, seen, part.type));
    else setOwn(kept, key, keep(sight, { stored, seen, sent }, part.type, [...path, key]));
  }
  return kept;
}

function keepItems(sight: Sight, stored: Json[], sent: Json[], type: Type | undefined, path: string[]): Json[] {
  const seen = stored.map((item) => seenOf(sight, item, type) ?? asEmptyAssignment(sight, item, sent, type));
  const hidden = new Set(stored.filter((_, at) => seen[at] === undefined).map(identityOf));
  const added = sent.filter((item) => seenOf(sight, item, type) !== undefined || !hidden.has(identityOf(item)));
  const shown = seen.filter((item) => item !== undefined);
  const partners = pairItems('', shown, added).pairs.values();

  const merged = new Map<Json, Json>();
  /** What is put back, by the number of the caller's items that come before it. */
  const restored: Json[][] = [];
  let before = 0;
  for (const [at, item] of stored.entries()) {
    const partner = seen[at] === undefined ? undefined : partners.next().value?.after;
    if (partner === undefined) {
      (restored[before] ??= []).push(...remainsOfItem(sight, item, seen[at], type));
      continue;
    }
    merged.set(partner, keep(sight, { stored: item, seen: seen[at], sent: partner }, type, path));
    before++;
  }
  const items = added.flatMap((item, at) => [...(restored[at] ?? []), merged.get(item) ?? item]);
  return items.concat(restored[added.length] ?? []);
}

/** A property is assigned once, so the values that a caller gives to one of which they saw none must join the hidden ones. */
function asEmptyAssignment(sight: Sight, stored: Json, sent: Json[], type: Type | undefined): Json | undefined {
  if (!isJsonObject(stored) || stored.propertyUrn === undefined || !Array.isArray(stored.values)) return undefined;
  const isSame = (item: Json): boolean =>
    isJsonObject(item) && item.propertyUrn === stored.propertyUrn && jsonEquals(item.attribution, stored.attribution);
  return sent.some(isSame) ? seenOf(sight, { ...stored, values: [] }, type) : undefined;
}

function identityOf(item: Json): string {
  const key = isJsonObject(item) ? item[keyFieldOf(item) ?? ''] : item;
  return typeof key === 'string' && key.startsWith('urn:') ? key : canonicalText(item);
}

function remainsOfItem(sight: Sight, stored: Json, seen: Json | undefined, type: Type | undefined): Json[] {
  if (seen === stored) return [];
  const remains = remainsOf(sight, stored, seen, type);
  const record = type && sight.model.resolve(type);
  const isNotes = record?.kind === 'record' && record.name === COLUMN_NOTES;
  return isNotes || seenOf(sight, remains, type) === undefined ? [remains] : [];
}

function remainsOf(sight: Sight, stored: Json, seen: Json | undefined, type: Type | undefined): Json {
  if (Array.isArray(stored) && seen !== undefined) {
    const itemType = itemTypeOf(sight.model, type);
    return stored.flatMap((item) => remainsOfItem(sight, item, seenOf(sight, item, itemType), itemType));
  }
  if (!isJsonObject(stored) || !isJsonObject(seen)) return stored;
  const holder = type && sight.model.resolve(type);
  const entries = Object.entries(stored).flatMap(([key, item = null]): [string, Json][] => {
    const [shown, part] = [getOwn(seen, key), partOf(holder, key)];
    if (shown !== item) return [[key, remainsOf(sight, item, shown, part.type)]];
    if (hasEssentials(holder)) return [[key, item]];
    return part.required ? [[key, Array.isArray(item) ? [] : item]] : [];
  });
  return Object.fromEntries(entries);
}
