import type { Filter } from '#core/catalog';
import { REMOVED, type Fields } from '#core/indexing';
import { checkInterrupt } from './interrupt.js';
import { candidatesOf, predicateOf, type Check } from './conditions.js';
import { complement, intersection, matchingAny, MAX_KEYS, union, type Hits } from './hits.js';
import { EVERYTHING } from './keys.js';
import { allOf, anyOf, without, type Match } from './match.js';
import { ruleOf, type Rule } from './rules.js';
import type { Session } from './session.js';

/** Past this many, one scan is quicker than a lookup for each, and a store would refuse the query. */
const MAX_LOOKED_UP_RULES = 64;
const KEYS_PER_WORDY_VALUE = 10;

/**
 * Keys answer what they can. If that is not all, or `scan` says that there are few documents anyway, each remaining
 * document's fields are tested.
 */
export function planFilter(session: Session, filter: Filter, scan = false): Hits {
  const groups = filter.map((group) => group.map((criterion) => ruleOf(session, criterion)));
  if (groups.length === 0 || groups.some((group) => group.length === 0)) return { match: EVERYTHING, conditions: [] };
  let keysLeft = scan ? -1 : MAX_KEYS;
  let complete = true;
  const narrow = (rule: Rule): Match => {
    const keys = rule.checks.reduce((sum, check) => sum + costOf(check), 1);
    const affordable = keys <= keysLeft;
    const candidates = affordable ? rule.checks.map((check) => candidatesOf(session.schema, check)) : [];
    const exact = affordable && candidates.every((each) => each.exact);
    const match = anyOf(candidates.map((each) => each.match));
    complete &&= exact;
    if (!affordable) return EVERYTHING;
    keysLeft -= keys;
    if (!rule.negated) return match;
    return exact ? without(EVERYTHING, match) : EVERYTHING;
  };
  const match = anyOf(groups.map((group) => allOf(group.map(narrow))));
  if (complete) return { match, conditions: [] };
  return (scan ? undefined : byLongLists(session, groups)) ?? { match, conditions: [{ kind: 'filter', groups }] };
}

/** For a filter that keys answer, but with too many for one match. */
function byLongLists(session: Session, groups: readonly (readonly Rule[])[]): Hits | undefined {
  const rules = groups.flat();
  const isExact = (check: Check): boolean => candidatesOf(session.schema, check).exact;
  if (rules.length > MAX_LOOKED_UP_RULES || !rules.every(({ checks }) => checks.every(isExact))) return undefined;
  const matchesOf = (check: Check): Match[] =>
    (check.comparison === 'EXISTS' ? [check] : check.values.map((value) => ({ ...check, values: [value] }))).map(
      (single) => candidatesOf(session.schema, single).match,
    );
  const hitsOf = ({ checks, negated }: Rule): Hits => {
    const hits = matchingAny(checks.flatMap(matchesOf));
    return negated ? complement(hits) : hits;
  };
  return union(groups.map((group) => intersection(group.map(hitsOf))));
}

export function namesRemoved(filter: Filter): boolean {
  return filter.some((group) => group.some(({ field }) => field === REMOVED || field === `${REMOVED}.keyword`));
}

function costOf({ field, values }: Check): number {
  return Math.max(values.length, 1) * (field.lookups.has('words') ? KEYS_PER_WORDY_VALUE : 1);
}

/** What the condition `filter` means. */
export function filterTest(groups: readonly (readonly Rule[])[]): (fields: Fields) => boolean {
  const tests = groups.map((group) =>
    group.map(({ checks, negated }) => ({
      checks: checks.map((check) => ({ name: check.field.name, holds: predicateOf(check) })),
      negated,
    })),
  );
  return (fields) => {
    checkInterrupt();
    return tests.some((group) =>
      group.every(({ checks, negated }) => checks.some(({ name, holds }) => holds(fields.get(name) ?? [])) !== negated),
    );
  };
}
