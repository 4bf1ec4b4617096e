import type { SearchSchema } from '#core/indexing';
import { allOf, EXACT_STEP, rankedTerms, type Match, type Ranking } from '#core/search';
import type { CachedDocuments } from './documents.js';

/** One way of matching a text. A document is scored by the first tier that takes it. */
export interface Tier {
  /** The last tier has none, and takes the rest. */
  readonly match?: Match;
  readonly takes?: (position: number) => boolean;
  readonly scoreAt: (position: number) => number;
  /** No score of this tier is higher. */
  readonly ceiling: number;
}

const MAX_CLOSENESS = 5;
const MAX_PRIOR = 1;

/** The formula of `Ranking`. It takes the same steps as `scoreOf`, so a cursor from the one is exact for the other. */
export function tiersOf(schema: SearchSchema, documents: CachedDocuments, { text, plan, narrowing }: Ranking): Tier[] {
  const { types, weights, nameTerms, maxWeight } = documents;
  const priors = documents.typeNames.map((type) => schema.entities.get(type)?.prior ?? 0);
  const priorAt = (position: number): number => priors[types.at(position)] ?? 0;
  if (text.typed === '') return [{ scoreAt: priorAt, ceiling: MAX_PRIOR }];

  const terms = rankedTerms(text);
  const inRow = ` ${terms.join(' ')}`;
  const [starts, wholeStart] = [terms.map((term) => Buffer.from(` ${term}`)), Buffer.from(inRow)];
  const isInRow = (position: number): boolean => nameTerms.includes(position, wholeStart);
  const closenessAt = (position: number): number => {
    let count = 0;
    for (const start of starts) if (nameTerms.includes(position, start)) count++;
    if (count === 0) return 0;
    const fill = Math.min(1, (inRow.length + 1) / nameTerms.lengthAt(position));
    return (count / terms.length) * (3 + fill) + Number(isInRow(position));
  };
  const exact = (match: Match, rank: number): Tier => ({
    match,
    scoreAt: (position) =>
      EXACT_STEP * (plan.exact.length - rank) +
      100_000 * Math.min(weights.at(position), 1) +
      10_000 * priorAt(position) +
      closenessAt(position),
    ceiling: Infinity,
  });
  const boosted = (boost: number): Tier => ({
    scoreAt: (position) => weights.at(position) * (boost + closenessAt(position)) + priorAt(position) / 10,
    ceiling: maxWeight * (boost + MAX_CLOSENESS) + MAX_PRIOR / 10,
  });
  return [
    ...plan.exact.map(exact),
    ...plan.levels.slice(0, -1).map((level) => ({
      ...boosted(level.boost),
      match: allOf([level.match, narrowing]),
      takes: level.inRow ? isInRow : undefined,
    })),
    boosted(plan.levels.at(-1)?.boost ?? 1),
  ];
}
