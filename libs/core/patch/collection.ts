import type { Json } from '#base/json';
import { appendTo, groupBy } from '#base/multimap';
import type { Path } from './operation.js';
import type { Steps } from './steps.js';

/**
 * An array seen as nested maps, one level per key, while a patch runs. Items that no operation addresses keep their
 * value and place. A removed item keeps its place too until the patch ends, so that removing and adding it again moves
 * nothing and a repeated patch gives an equal value.
 */
export interface Collection {
  /** How many path segments name one item. */
  readonly depth: number;
  /** The items under these keys, which may be fewer than `depth`. */
  find(keys: Path): Json[];
  /** The items under a full key that a deeper path may edit in place; a new one if there is none. */
  open(keys: Path): Json[];
  put(keys: Path, value: Json): void;
  remove(keys: Path): void;
  items(): Json[];
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((segment, at) => path[at] === segment);
}

/** Finds items by their keys, or by the first few of them. */
export class KeyIndex<Item extends { readonly keys: Path }> {
  private readonly items: Item[] = [];
  /** One index for each number of keys that has been asked by. */
  private readonly byLength = new Map<number, Map<string, Item[]>>();

  constructor(private readonly steps: Steps) {}

  get all(): readonly Item[] {
    return this.items;
  }

  add(item: Item): void {
    this.items.push(item);
    for (const [length, index] of this.byLength) appendTo(index, JSON.stringify(item.keys.slice(0, length)), item);
  }

  under(keys: Path): readonly Item[] {
    const { length } = keys;
    const index =
      this.byLength.get(length) ?? groupBy(this.items, (item) => JSON.stringify(item.keys.slice(0, length)));
    this.byLength.set(length, index);
    const found = index.get(JSON.stringify(keys)) ?? [];
    this.steps.take(Math.max(found.length - 1, 0));
    return found;
  }
}
