import { didYouMean, Failure, isFailure, quote } from '#base/errors';
import { appendTo } from '#base/multimap';
import type { AssetCheck } from '#core/api';
import { typesCheckedBy, URN, type DeclaredCheck } from '#core/indexing';
import { predicateOf, type Check } from './conditions.js';
import { complement, intersection, matching, meeting, NOT_REMOVED, type Hits } from './hits.js';
import { EVERYTHING } from './keys.js';
import { NOTHING } from './match.js';
import { planQuery } from './query-plan.js';
import { ofTypes } from './references.js';
import type { Session } from './session.js';
import { planSearchText } from './text-plan.js';

/** How one check goes, on the assets that the caller sees. Each is a part of those that it applies to. */
export interface Outcomes {
  readonly applies: Hits;
  readonly failed: Hits;
  readonly errored: Hits;
  /** Those of the first of some assets that failed or errored. */
  problemsOf(assets: Hits): string[];
  /** Why it cannot be answered for any asset. */
  readonly error?: string;
}

const NOT_RUN =
  "it has not run on this asset: the broker lacks its code or is rebuilding, or you may read only some of the asset's many names";

export function outcomesOf(session: Session, check: DeclaredCheck): Outcomes {
  const types = typesCheckedBy(session.schema, check);
  let applies = matching(types ? ofTypes(types) : EVERYTHING);
  const hitsOf = (text: string): Hits => planQuery(session, { text }, planSearchText).plan.hits;
  try {
    applies = intersection([applies, hitsOf(check.for)]);
    if (check.must === undefined) return storedOutcomes(session, check.name, applies);
    const failed = intersection([applies, complement(hitsOf(check.must))]);
    return { applies, failed, errored: matching(NOTHING), problemsOf: () => [`it does not match ${check.must}`] };
  } catch (error) {
    // A search may name what the catalog can lose, such as a structured property or a domain.
    if (!isFailure(error, 'invalid') && !isFailure(error, 'unsupported')) throw error;
    return {
      applies,
      failed: matching(NOTHING),
      errored: applies,
      problemsOf: () => [error.message],
      error: error.message,
    };
  }
}

/** The live assets that are in all of the sets. Checks are about assets, whether or not the query is. */
export function assetsIn(...sets: readonly Hits[]): Hits {
  return { ...intersection([...sets, { match: EVERYTHING, conditions: [NOT_REMOVED] }]), merged: 'withoutRemoved' };
}

/** The values of `failedChecks` or `erroredChecks`, under every name of each asset. */
export function checksByName(session: Session, outcome: 'failed' | 'errored', wanted?: Check): Map<string, string[]> {
  const { checks } = session.schema;
  const isNamed = wanted?.comparison === 'EQUAL' || wanted?.comparison === 'IEQUAL';
  for (const value of isNamed ? wanted.values : []) requireKnown(checks, { ...(wanted as Check), values: [value] });
  const holds = wanted ? predicateOf(wanted) : () => true;
  const found = new Map<string, string[]>();
  for (const check of checks.filter(({ name }) => holds([name]))) {
    const outcomes = outcomesOf(session, check);
    if (isNamed && outcome === 'failed' && outcomes.error !== undefined)
      throw new Failure('invalid', `the check ${quote(check.name)} cannot be answered: ${outcomes.error}`);
    for (const fields of session.documents(assetsIn(outcomes[outcome]), { only: [] }))
      for (const name of fields.get(URN) ?? []) appendTo(found, name, check.name);
  }
  return found;
}

function requireKnown(checks: readonly DeclaredCheck[], wanted: Check): void {
  const [names, [value = '']] = [checks.map(({ name }) => name), wanted.values];
  if (!predicateOf(wanted)(names))
    throw new Failure('invalid', `${quote(value)} is not a check.${didYouMean(value, names)}`);
}

function storedOutcomes(session: Session, check: string, matches: Hits): Outcomes {
  const where = (...outcomes: AssetCheck['outcome'][]): Hits =>
    intersection([matches, meeting({ kind: 'outcome', check, outcomes })]);
  return {
    applies: where('passed', 'failed', 'errored'),
    failed: where('failed'),
    errored: where('errored'),
    problemsOf: (assets) => session.problemsOf(check, assets) ?? [NOT_RUN],
  };
}
