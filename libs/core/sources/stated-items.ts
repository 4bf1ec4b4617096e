import { jsonEquals, parseStored, type Json, type JsonObject } from '#base/json';
import type { AspectSpec, Model } from '#model/registry';
import type { StatedItem } from '#core/api';
import type { Slot } from '#core/events';
import { isEdit, keysOf, partOf, standing, withoutEdits, type Claim, type Item } from './claims.js';
import { compose } from './compose.js';
import { readClaims } from './ledger.js';
import { Place } from './place.js';
import type { Statement } from './statement.js';

/** An item as the reader sees it, and as they would without any edit. */
interface Seen {
  readonly shown?: Json;
  readonly unedited?: Json;
}

/**
 * Who states each item of a stored aspect. What is inside a list's item is listed only where that differs from the item.
 * Every key and value comes through `show`, so nothing that a read mutator hides is given away.
 */
export function statedItems(
  model: Model,
  aspect: AspectSpec,
  slot: Slot & { readonly value: string },
  show: (stored: JsonObject) => JsonObject | undefined,
): StatedItem[] {
  const top = Place.top(model, aspect);
  const claimed = readClaims(top, slot);
  const stored = parseStored(slot.value);
  const unedited = slot.sources === null ? undefined : compose(top, withoutEdits(claimed), { others: [stored] });
  const rows: StatedItem[] = [];

  const list = (place: Place, item: Item, seen: Seen, path: string[], around?: readonly Statement[]): void => {
    if (place.isStamp) return;
    const claim = standing(place, item);
    const isRemoved = claim !== undefined && claim.value === undefined;
    const isItem = place.isListed || place.kind === 'field';
    const statedBy = agreeing(item.claims, claim);
    if (isRemoved ? seen.unedited !== undefined : isItem && claim && seen.shown !== undefined) {
      const overrides = claim && isEdit(claim) ? overridden(item, claim, seen.unedited) : undefined;
      if (overrides || !isSameList(statedBy, around)) rows.push({ path, value: seen.shown, statedBy, overrides });
    }
    if (isRemoved) return;
    const [shown, bare] = [seen.shown, seen.unedited].map((value) =>
      value === undefined ? undefined : place.split(value),
    );
    for (const key of keysOf(shown, bare)) {
      const inner = { shown: shown?.parts.get(key), unedited: bare?.parts.get(key) };
      list(place.part(key), partOf(item, key), inner, [...path, key], place.isListed ? statedBy : around);
    }
  };
  list(top, claimed, { shown: show(stored), unedited: unedited && show(unedited) }, []);
  return rows;
}

function agreeing(claims: readonly Claim[], claim: Claim | undefined): Statement[] {
  return claims.filter(({ value }) => jsonEquals(value, claim?.value)).map(({ by }) => by);
}

function overridden({ claims }: Item, edit: Claim, value: Json | undefined): StatedItem['overrides'] {
  const source = claims.findLast((claim) => !isEdit(claim));
  if (value === undefined || (edit.value !== undefined && (!source || jsonEquals(source.value, edit.value))))
    return undefined;
  const statedBy = source ? agreeing(claims, source) : [];
  return { value, statedBy, isNew: source !== undefined && claims.indexOf(source) > claims.indexOf(edit) };
}

function isSameList(a: readonly Statement[], b: readonly Statement[] | undefined): boolean {
  return a.length === b?.length && a.every((statement) => b.includes(statement));
}
