import { decodePlace, PLACE } from '#core/indexing';
import { checkInterrupt } from './interrupt.js';
import type { Session } from './session.js';
import { fieldsByUrn } from './summaries.js';

/**
 * For each value of `_place`, its platform and every step below that. A place that starts at a container continues upwards from that
 * container's own place. A cycle ends the climb.
 */
export function fullPaths(session: Session, places: readonly string[]): Map<string, readonly string[]> {
  const stepsOf = (place = '[]'): string[] => decodePlace(place).slice(1);
  const above = new Map<string, string[]>();
  const unknownRoots = (paths: string[][]): string[] =>
    [...new Set(paths.flatMap((steps) => steps.slice(0, 1)))].filter((root) => !above.has(root));
  for (let roots = unknownRoots(places.map(stepsOf)); roots.length > 0;) {
    const known = fieldsByUrn(session, roots);
    for (const root of roots) above.set(root, stepsOf(known.get(root)?.get(PLACE)?.[0]));
    roots = unknownRoots(roots.map((root) => above.get(root) ?? []));
  }
  const complete = ([platform = '', ...steps]: string[]): string[] => {
    checkInterrupt();
    const [pieces, seen] = [[steps], new Set(steps)];
    for (let top = steps; ;) {
      top = above.get(top[0] ?? '') ?? [];
      if (top.length === 0 || top.some((step) => seen.has(step))) return [platform, ...pieces.reverse().flat()];
      pieces.push(top);
      for (const step of top) seen.add(step);
    }
  };
  return new Map(places.map((place) => [place, complete(decodePlace(place))]));
}

/** An asset is shown once on each of its platforms, where its first name on that platform is. */
export function shownPlaces(places: readonly string[]): string[] {
  return [...new Map(places.toReversed().map((place) => [decodePlace(place)[0], place])).values()];
}
