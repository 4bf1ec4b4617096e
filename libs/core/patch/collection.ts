import type { Json } from '#base/json';
import type { Path } from './operation.js';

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
