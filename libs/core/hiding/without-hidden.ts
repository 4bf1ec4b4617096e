import { isJsonObject, type Json, type JsonObject } from '#base/json';
import { assetOf, entityTypeOf, parseUrn, partsOf } from '#base/urn';
import type { Type } from '#model/pdl';
import type { Model } from '#model/registry';
import { itemTypeOf, partOf, type Part } from './parts.js';

/** One aspect of one entity, and the caller who looks at it. */
export interface Sight {
  readonly model: Model;
  readonly urn: string;
  readonly aspectName: string;
  readonly mayRead: (urn: string) => boolean;
}

/** Stands for code in a field that must have a value. */
const CODE_PLACEHOLDER = '(hidden)';

/** Words of the model more than entities. No schema or owner could be shown without them. */
const VOCABULARY = new Set(['dataPlatform', 'dataType', 'entityType', 'ownershipType']);

/** Connectors stamp values with groups too, and some spell the type `corpUser`. */
const ACTING_TYPE = /^corp(user|group)$/i;

/**
 * A value without code and without the URNs that the caller may not read. What cannot be without one goes too, as an upstream goes
 * with its dataset; undefined if that is the whole aspect. It is the same object if nothing is hidden, and so is each part of it.
 */
export function withoutHidden(sight: Sight, value: JsonObject): JsonObject | undefined {
  const { model, urn, aspectName } = sight;
  if (model.entities.get(entityTypeOf(urn))?.keyAspect.name === aspectName) return value;
  return seenOf(sight, value, rootOf(sight)) as JsonObject | undefined;
}

/** Every URN that `withoutHidden` may ask about. */
export function referencesIn(about: Omit<Sight, 'mayRead'>, value: JsonObject): Set<string> {
  const asked = new Set<string>();
  withoutHidden({ ...about, mayRead: (urn) => asked.add(urn).size > 0 }, value);
  return asked;
}

export function rootOf({ model, aspectName }: Sight): Type | undefined {
  const name = model.aspects.get(aspectName)?.record.name;
  return name === undefined ? undefined : { kind: 'reference', name };
}

/** The same for any part of a value. */
export function seenOf(sight: Sight, held: Json, type: Type | undefined): Json | undefined {
  if (typeof held === 'string') return isHidden(sight, held, type) ? undefined : held;
  if (isJsonObject(held)) return seenOfObject(sight, held, type);
  if (!Array.isArray(held)) return held;
  const itemType = itemTypeOf(sight.model, type);
  const items = held.map((item) => seenOf(sight, item, itemType));
  return items.every((item, at) => item === held[at]) ? held : items.filter((item) => item !== undefined);
}

/**
 * Connectors put URNs into plain strings and the keys of maps too, so any text that is one counts. So does one in quotes, as a Druid
 * table's properties are stored. A column is shown with its table.
 */
export function isHidden({ model, urn, mayRead }: Sight, given: string, type?: Type): boolean {
  const text = given.startsWith('"urn:') && given.endsWith('"') ? given.slice(1, -1) : given;
  if (!text.startsWith('urn:')) return false;
  const entityType = entityTypeOf(text);
  const isReference = (type && model.isUrn(type)) || (model.entities.has(entityType) && parseUrn(text).ok);
  if (VOCABULARY.has(entityType) || !isReference) return false;
  const subject = assetOf(text);
  return !isWithin(urn, subject) && !mayRead(subject);
}

function isWithin(urn: string, inner: string): boolean {
  return urn === inner || (urn.includes(inner) && partsOf(urn).some((part) => isWithin(part, inner)));
}

function seenOfObject(sight: Sight, held: JsonObject, type: Type | undefined): JsonObject | undefined {
  const holder = type && sight.model.resolve(type);
  const entries: [string, Json][] = [];
  let [changed, lostEssential] = [false, false];
  for (const [key, item] of Object.entries(held)) {
    if (item === undefined) continue;
    const part = partOf(holder, key);
    const seen = isHidden(sight, key) ? undefined : seenOfPart(sight, item, part);
    const isLost = seen !== item && (seen === undefined || (Array.isArray(seen) && seen.length === 0));
    if ((seen === undefined && part.required) || (isLost && part.essential)) return undefined;
    changed ||= seen !== item;
    lostEssential ||= seen !== item && part.essential;
    if (seen !== undefined && !(isLost && holder?.kind === 'map')) entries.push([key, seen]);
  }
  if (!changed) return held;
  return Object.fromEntries(entries.filter(([key]) => !(lostEssential && partOf(holder, key).describesReferences)));
}

function seenOfPart(sight: Sight, item: Json, { type, required, isCode, isActor }: Part): Json | undefined {
  if (isCode && item !== '') return required && typeof item === 'string' ? CODE_PLACEHOLDER : undefined;
  if (isActor && typeof item === 'string' && ACTING_TYPE.test(entityTypeOf(item))) return item;
  return seenOf(sight, item, type);
}
