import type { AssetCheck, CheckTally, Scorecard, ScoredGroup } from '#core/api';
import type { ScorecardQuery } from '#core/catalog';
import { assetsIn, outcomesOf } from './check-outcomes.js';
import { matching } from './hits.js';
import { urnKey } from './keys.js';
import { select } from './selection.js';
import type { Hits, Session } from './session.js';
import { sql } from './sql.js';
import { namesByUrn } from './summaries.js';

type Outcome = AssetCheck['outcome'];
type Counts = { -readonly [Key in keyof CheckTally]: number };

/** Of a set of assets: as wholes, and for each check in the order of the model. */
interface Score {
  readonly total: Counts;
  readonly byCheck: Counts[];
}

interface Scored {
  readonly facetIds: string;
  readonly outcomes: (Outcome | undefined)[];
}

const GROUPED_BY = ['domains', 'owners'] as const;
const WORST_FIRST = ['failed', 'errored', 'passed'] as const;
/** The group of the assets that have no domain, or no owner. */
const NONE = '';

export function assetChecks(session: Session, urn: string): AssetCheck[] {
  const asset = matching(urnKey(urn));
  return session.schema.checks.flatMap((check): AssetCheck | [] => {
    const { name, description } = check;
    const outcomes = outcomesOf(session, check);
    if (session.count(assetsIn(asset, outcomes.applies), 1) === 0) return [];
    for (const outcome of ['failed', 'errored'] as const) {
      const [problems] = session.column<string>(session.select(outcomes.problems, assetsIn(asset, outcomes[outcome])));
      if (problems !== undefined) return { name, description, outcome, problems: JSON.parse(problems) as string[] };
    }
    return { name, description, outcome: 'passed', problems: [] };
  });
}

export function scorecard(session: Session, { limit, ...selection }: ScorecardQuery): Scorecard {
  const { checks } = session.schema;
  const { assets, errors } = runAll(session, select(session, { ...selection, merge: true }).hits);
  const newScore = (): Score => ({ total: noCounts(), byCheck: checks.map(noCounts) });
  const whole = newScore();
  const groups = { domains: new Map<string, Score>(), owners: new Map<string, Score>() };
  const facets = facetValues(session);
  for (const { facetIds, outcomes } of assets) {
    add(whole, outcomes);
    const values = facetIds.split(',').flatMap((id) => facets.get(id) ?? []);
    for (const field of GROUPED_BY) {
      const urns = values.flatMap((each) => (each.field === field ? each.value : []));
      for (const urn of urns.length > 0 ? urns : [NONE]) {
        const score = groups[field].get(urn) ?? newScore();
        groups[field].set(urn, score);
        add(score, outcomes);
      }
    }
  }
  return {
    ...whole.total,
    checks: checks.map((check, at) => ({ ...check, ...(whole.byCheck[at] ?? noCounts()), error: errors[at] })),
    domains: worstOf(session, groups.domains, limit),
    owners: worstOf(session, groups.owners, limit),
    truncated: GROUPED_BY.some((field) => groups[field].size > limit),
  };
}

function runAll(session: Session, selected: Hits): { assets: Iterable<Scored>; errors: (string | undefined)[] } {
  const assets = new Map<number, Scored>();
  const errors = session.schema.checks.map((check, at) => {
    const { applies, failed, errored, problems, error } = outcomesOf(session, check);
    const mark = (hits: Hits, outcome: Outcome): number => {
      const rows = session.rows<[number, string]>(session.select(sql`d.id, d.facet_ids`, assetsIn(selected, hits)));
      for (const [id, facetIds] of rows) {
        const asset = assets.get(id) ?? { facetIds, outcomes: [] };
        assets.set(id, asset);
        asset.outcomes[at] = outcome;
      }
      return rows.length;
    };
    mark(applies, 'passed');
    mark(failed, 'failed');
    if (mark(errored, 'errored') === 0) return error;
    const [first = '[]'] = session.column<string>(
      sql`${session.select(problems, assetsIn(selected, errored))} LIMIT 1`,
    );
    return (JSON.parse(first) as string[])[0];
  });
  return { assets: assets.values(), errors };
}

function facetValues(session: Session): Map<string, { field: string; value: string }> {
  const rows = session.rows<[number, string, string]>(
    sql`SELECT id, field, value FROM search_facet_values WHERE field IN (SELECT value FROM json_each(${JSON.stringify(GROUPED_BY)}))`,
  );
  return new Map(rows.map(([id, field, value]) => [String(id), { field, value }]));
}

function noCounts(): Counts {
  return { assets: 0, passed: 0, failed: 0, errored: 0 };
}

function add({ total, byCheck }: Score, outcomes: Scored['outcomes']): void {
  const count = (counts: Counts, outcome: Outcome | undefined): void => {
    if (!outcome) return;
    counts.assets++;
    counts[outcome]++;
  };
  count(
    total,
    WORST_FIRST.find((outcome) => outcomes.includes(outcome)),
  );
  for (const [at, counts] of byCheck.entries()) count(counts, outcomes[at]);
}

function worstOf(session: Session, groups: ReadonlyMap<string, Score>, limit: number): ScoredGroup[] {
  const worst = [...groups]
    .sort(([a, { total: m }], [b, { total: n }]) => n.failed - m.failed || n.assets - m.assets || (a < b ? -1 : 1))
    .slice(0, limit);
  const names = namesByUrn(
    session,
    worst.map(([urn]) => urn),
  );
  return worst.map(([urn, { total, byCheck }]) => ({
    ...(urn !== NONE && { urn, name: names.get(urn) }),
    ...total,
    checks: byCheck,
  }));
}
