import type { AssetCheck, CheckTally, Scorecard, ScoredGroup } from '#core/api';
import type { ScorecardQuery } from '#core/catalog';
import { assetsIn, outcomesOf, type Outcomes } from './check-outcomes.js';
import { complement, intersection, matching, union, type Hits } from './hits.js';
import { presenceKey, urnKey } from './keys.js';
import { NOTHING } from './match.js';
import { select } from './selection.js';
import type { Session } from './session.js';
import { namesByUrn } from './summaries.js';

const GROUPED_BY = ['domains', 'owners'] as const;
type Grouping = (typeof GROUPED_BY)[number];

/** How many of a set's assets each domain or owner has. Without arguments, how many it has in all. */
type Sizes = (field?: Grouping) => ReadonlyMap<string, number>;
type Score = Record<'applies' | 'failed' | 'errored', Sizes>;

/** The group of the assets that have no domain, or no owner. It is the only one of the whole. */
const NONE = '';

export function assetChecks(session: Session, urn: string): AssetCheck[] {
  const asset = matching(urnKey(urn));
  return session.schema.checks.flatMap((check): AssetCheck | [] => {
    const { name, description } = check;
    const outcomes = outcomesOf(session, check);
    if (session.count(assetsIn(asset, outcomes.applies), 1) === 0) return [];
    for (const outcome of ['failed', 'errored'] as const) {
      const hits = assetsIn(asset, outcomes[outcome]);
      if (session.count(hits, 1) > 0) return { name, description, outcome, problems: outcomes.problemsOf(hits) };
    }
    return { name, description, outcome: 'passed', problems: [] };
  });
}

/** It only counts sets, so no asset is read. An asset as a whole has the worst of its outcomes. */
export function scorecard(session: Session, { limit, ...selection }: ScorecardQuery): Scorecard {
  const { hits } = select(session, { ...selection, merge: true });
  const among = (set: Hits): Hits => (set.match === NOTHING ? set : session.prepared(assetsIn(hits, set), true));
  const scoreOf = ({ applies, failed, errored }: Pick<Outcomes, keyof Score>): Score => ({
    applies: sizesOf(session, applies),
    failed: sizesOf(session, failed),
    errored: sizesOf(session, errored),
  });
  const results = session.schema.checks.map((check) => {
    const outcomes = outcomesOf(session, check);
    const sets = { applies: among(outcomes.applies), failed: among(outcomes.failed), errored: among(outcomes.errored) };
    return { check, outcomes, sets, score: scoreOf(sets) };
  });
  const inAny = (part: keyof Score): Hits => union(results.map(({ sets }) => sets[part]));
  const whole = scoreOf({
    applies: inAny('applies'),
    failed: inAny('failed'),
    errored: intersection([inAny('errored'), complement(inAny('failed'))]),
  });
  const scores = results.map(({ score }) => score);
  return {
    ...tallyOf(whole),
    checks: results.map(({ check, outcomes, sets, score }) => {
      const tally = tallyOf(score);
      return { ...check, ...tally, error: tally.errored > 0 ? outcomes.problemsOf(sets.errored)[0] : outcomes.error };
    }),
    domains: worstOf(session, 'domains', whole, scores, limit),
    owners: worstOf(session, 'owners', whole, scores, limit),
    truncated: GROUPED_BY.some((field) => whole.applies(field).size > limit),
  };
}

function sizesOf(session: Session, set: Hits): Sizes {
  if (set.match === NOTHING) return () => new Map();
  const { total, counts } = session.countValues(assetsIn(set), GROUPED_BY);
  const sizes = GROUPED_BY.map((field) => {
    const lacking = total - session.count(assetsIn(set, matching(presenceKey(field))));
    return new Map([...(counts.get(field) ?? []), ...(lacking > 0 ? [[NONE, lacking] as const] : [])]);
  });
  return (field) => (field && sizes[GROUPED_BY.indexOf(field)]) ?? new Map([[NONE, total]]);
}

function tallyOf(score: Score, field?: Grouping, group = NONE): CheckTally {
  const size = (part: keyof Score): number => score[part](field).get(group) ?? 0;
  const [assets, failed, errored] = [size('applies'), size('failed'), size('errored')];
  return { assets, passed: assets - failed - errored, failed, errored };
}

function worstOf(
  session: Session,
  field: Grouping,
  whole: Score,
  checks: readonly Score[],
  limit: number,
): ScoredGroup[] {
  const worst = [...whole.applies(field).keys()]
    .map((urn) => [urn, tallyOf(whole, field, urn)] as const)
    .sort(([a, m], [b, n]) => n.failed - m.failed || n.assets - m.assets || (a < b ? -1 : 1))
    .slice(0, limit);
  const names = namesByUrn(
    session,
    worst.map(([urn]) => urn),
  );
  return worst.map(([urn, total]) => ({
    ...(urn !== NONE && { urn, name: names.get(urn) }),
    ...total,
    checks: checks.map((score) => tallyOf(score, field, urn)),
  }));
}
