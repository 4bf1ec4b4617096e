import { isCommon, type TopicPlaces } from '#core/ask';
import { NOTHING } from '#core/search';
import type { PositionSet } from '../search/cache/position-set.js';
import type { Positions } from './positions.js';

type Place = 'name' | 'column' | 'context';

/** Assets that have a topic alike. For each place, the weight of the best form that they have there. */
export interface Alike extends Readonly<Record<Place, number>> {
  readonly positions: PositionSet;
}

/** Where the assets have a topic. Forms have few weights, so the assets fall into a few sets. */
export interface Occurrences {
  readonly sets: readonly Alike[];
  /** How many assets have it. One that has only a loose form counts in part. */
  readonly count: number;
}

/** Reads the full-text index alone, not the documents, so that a word which most assets have stays cheap. */
export function occurrencesOf(population: Positions, { groups, ofType, labelled }: TopicPlaces): Occurrences {
  let sets: Alike[] = [{ positions: population.all, name: 0, column: 0, context: 0 }];
  const note = (place: Place, weight: number, having: PositionSet): void => {
    // As a float, like OpenSearch's.
    if (having.size > 0) sets = sets.flatMap((set) => raised(set, place, Math.fround(weight), having));
  };
  const sumOf = (weightOf: (set: Alike) => number): number =>
    sets.reduce((sum, set) => sum + weightOf(set) * set.positions.size, 0);

  for (const { weight, spellings, inNames, inColumns } of groups) {
    const named = population.having(inNames);
    const inName = named.filter(population.shownNameTest(spellings));
    note('name', weight, inName);
    note('context', weight, named.difference(inName));
    note('column', weight, population.having(inColumns));
  }
  const inColumns = sumOf(({ column }) => column);
  if (!isCommon(inColumns, population.size))
    for (const { weight, elsewhere } of groups) note('context', weight, population.having(elsewhere));
  if (ofType !== NOTHING) note('context', 1, population.having([ofType]));
  if (labelled.match !== NOTHING) note('context', 1, population.within(labelled));
  return { sets, count: sumOf(({ name, column, context }) => Math.max(name, column, context)) };
}

function raised(set: Alike, place: Place, weight: number, having: PositionSet): Alike[] {
  if (set[place] >= weight) return [set];
  return [
    { ...set, [place]: weight, positions: set.positions.intersection(having) },
    { ...set, positions: set.positions.difference(having) },
  ].filter(({ positions }) => positions.size > 0);
}
