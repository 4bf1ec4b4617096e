import type { SearchSchema } from '#core/indexing';
import { EXACT_STEP, rankedTerms, type Ranking } from '#core/search';
import { numberFor } from '../value-terms.js';
import { all, best, startingWith, worth, type Query } from './dsl.js';
import { matchQuery } from './matches.js';

// A score needs a double, and `_score` is a float. So the query only adds up a small whole number that says what the document matched,
// and a sort script works out the formula of `Ranking` from that and three numeric doc values. It reads no text.

/** The points for the terms in a row, for each term that starts a word of the name, and for each tier. */
const [IN_ROW, TERM, TIER] = [1, 2, 128];

const SCRIPT = `
  long type = doc['typeId'].value;
  List types = params.types;
  double prior = 0;
  for (int at = 0; at < types.size(); at++) if ((long) types[at] == type) { prior = (double) params.priors[at]; break; }
  if (params.isBlank) return prior;
  int points = (int) _score;
  int tier = points / ${TIER};
  int terms = params.terms;
  double closeness = terms == 0 ? 0 : (double) (points % ${TIER} / ${TERM}) / terms
    * (3 + Math.min(1, (double) params.length / doc['nameLength'].value)) + points % ${TERM};
  double weight = doc['weight'].value;
  List boosts = params.boosts;
  if (tier < boosts.size()) return weight * ((double) boosts[tier] + closeness) + prior / 10;
  return ${EXACT_STEP}.0 * (tier - boosts.size() + 1) + 100000 * Math.min(weight, 1) + 10000 * prior + closeness;
`;

export interface Scoring {
  /** Optional clauses of the query, whose sum the script takes apart. */
  readonly clauses: readonly Query[];
  readonly script: object;
}

export function scoringOf(schema: SearchSchema, { text, plan }: Ranking): Scoring {
  const terms = rankedTerms(text);
  const inRow = terms.join(' ');
  const hasInRow = startingWith(terms.length > 1 ? 'nameEnds' : 'nameWords', inRow);
  // From the lowest up. The last level is for the rest, and is tier 0.
  const levels = plan.levels.toReversed();
  const tiers = [
    ...levels
      .slice(1)
      .map(({ match, inRow: isInRow }) => (isInRow ? all(hasInRow, matchQuery(match)) : matchQuery(match))),
    ...plan.exact.toReversed().map(matchQuery),
  ];
  const inName =
    terms.length > 1
      ? [worth(IN_ROW, hasInRow), ...terms.map((term) => worth(TERM, startingWith('nameWords', term)))]
      : terms.map(() => worth(IN_ROW + TERM, hasInRow));
  const types = [...schema.entities].sort(([, a], [, b]) => b.prior - a.prior);
  const params = {
    isBlank: text.typed === '',
    terms: terms.length,
    length: inRow.length + 2,
    boosts: levels.length > 0 ? levels.map(({ boost }) => boost) : [1],
    types: types.map(([type]) => numberFor(type)),
    priors: types.map(([, { prior }]) => prior),
  };
  return {
    clauses: [best(tiers.map((query, at) => worth(TIER * (at + 1), query))), ...inName],
    script: { source: SCRIPT, params },
  };
}
