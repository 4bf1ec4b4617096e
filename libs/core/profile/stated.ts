import type { JsonObject } from '#base/json';
import { groupBy } from '#base/multimap';
import type { Place } from '#core/api';

/** A name of an asset or a `schemaField` entity, with its aspects as the reader may see them. */
export interface StoredEntity {
  readonly urn: string;
  readonly aspects: Readonly<Record<string, JsonObject | undefined>>;
}

export type Stated<Item> = Item & { readonly from: readonly Place[] };

/** Equal items become one, in the order in which they first come, with every place that states it. */
export function joined<Item extends Stated<object>>(items: readonly Item[]): Item[] {
  const groups = groupBy(items, (item) => JSON.stringify({ ...item, from: undefined }));
  return [...groups.values()].map((equal) => {
    const places = new Map(equal.flatMap(({ from }) => from).map((place) => [JSON.stringify(place), place]));
    return { ...(equal[0] as Item), from: [...places.values()] };
  });
}
