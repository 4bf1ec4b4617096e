import type { Selection } from '#core/catalog';
import { entityTypeNamed } from '#core/indexing';
import { namesRemoved, planFilter } from './filter-plan.js';
import { intersection, matching } from './hits.js';
import { EVERYTHING } from './keys.js';
import { allOf, type Match } from './match.js';
import { planQuery, type QueryPlan } from './query-plan.js';
import { ofTypes } from './references.js';
import { anyNameIn, NOT_REMOVED, urnIn, type Hits, type Session } from './session.js';
import { sql } from './sql.js';
import { planSearchText } from './text-plan.js';

const MAX_MATERIALIZED = 50;

export interface Selected extends QueryPlan {
  readonly hits: Hits;
  /** What the index knows of the filters. Ranking intersects with it, to stay as selective as the query. */
  readonly narrowing: Match;
}

export function select(session: Session, selection: Selection, planText = planSearchText): Selected {
  const { filter = [], entityTypes = [], urns } = selection;
  const typed = planQuery(session, selection, planText);
  const types = entityTypes.flatMap((name) => entityTypeNamed(session.schema, name) ?? []);
  const given = intersection([
    planFilter(session, filter, urns !== undefined),
    matching(entityTypes.length > 0 ? ofTypes(types) : EVERYTHING),
  ]);
  const found = intersection([given, typed.plan.hits]);
  const showsRemoved = selection.includeSoftDeleted === true || namesRemoved([...filter, typed.text.criteria]);
  const candidates: Hits = {
    merged: selection.merge ? (selection.includeSoftDeleted ? 'withRemoved' : 'withoutRemoved') : undefined,
    match: found.match,
    conditions: [
      ...(showsRemoved ? [] : [NOT_REMOVED]),
      ...(urns ? [selection.merge ? anyNameIn(urns) : urnIn(urns)] : []),
      ...found.conditions,
    ],
  };
  return {
    ...typed,
    hits: materialized(session, candidates, found.conditions.length > 0 ? Infinity : MAX_MATERIALIZED),
    narrowing: allOf([given.match, typed.narrowing]),
  };
}

/** Finds the documents once, so that counting and paging do not each pay for it, unless there are more than `max`. */
function materialized(session: Session, candidates: Hits, max: number): Hits {
  const found = sql`${session.select(sql`d.id`, candidates)} LIMIT ${Number.isFinite(max) ? max + 1 : -1}`;
  const [[count, ids] = [0, '[]']] = session.rows<[number, string]>(
    sql`SELECT count(*), json_group_array(id) FROM (${found})`,
  );
  if (count > max) return candidates;
  return { ...candidates, match: EVERYTHING, conditions: [sql`d.id IN (SELECT value FROM json_each(${ids}))`] };
}
