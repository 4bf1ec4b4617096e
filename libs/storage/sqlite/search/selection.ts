import type { Selection } from '#core/catalog';
import { entityTypeNamed, filterOf, parseQueryText, type QueryText } from '#core/indexing';
import { namesRemoved, planFilter } from './filter-plan.js';
import { EVERYTHING } from './keys.js';
import { allOf, anyOf, type Match } from './match.js';
import { ofTypes } from './references.js';
import { anyNameIn, isAmong, NOT_REMOVED, urnIn, type Hits, type Session } from './session.js';
import { sql } from './sql.js';
import { planSearchText, type TextPlan } from './text-plan.js';

const MAX_MATERIALIZED = 50;

export interface Selected {
  readonly hits: Hits;
  readonly text: QueryText;
  readonly plan: TextPlan;
  /** What the index knows of the filters. Ranking intersects with it, to stay as selective as the query. */
  readonly narrowing: Match;
}

export function select(session: Session, selection: Selection, planText = planSearchText): Selected {
  const { filter = [], entityTypes = [], urns } = selection;
  const text = parseQueryText(session.schema, selection.text ?? '');
  const plan = planText(session, text);
  const typedFilter = filterOf(text.criteria);
  const inText = planFilter(session, typedFilter);
  const given = planFilter(session, filter, urns !== undefined);
  const types = entityTypes.flatMap((name) => entityTypeNamed(session.schema, name) ?? []);
  const narrowing = allOf([given.match, entityTypes.length > 0 ? ofTypes(types) : EVERYTHING]);
  const showsRemoved = selection.includeSoftDeleted === true || namesRemoved(filter) || namesRemoved(typedFilter);
  const candidates: Hits = {
    merged: selection.merge ? (showsRemoved ? 'withRemoved' : 'withoutRemoved') : undefined,
    match: allOf([anyOf([allOf([plan.match, inText.match]), plan.verbatim]), narrowing]),
    conditions: [
      ...(showsRemoved ? [] : [NOT_REMOVED]),
      ...(urns ? [selection.merge ? anyNameIn(urns) : urnIn(urns)] : []),
      ...given.conditions,
      ...inText.conditions.map((condition) => sql`(${condition} OR ${isAmong(plan.verbatim)})`),
    ],
  };
  const scans = given.conditions.length + inText.conditions.length > 0;
  return {
    hits: materialized(session, candidates, scans ? Infinity : MAX_MATERIALIZED),
    text,
    plan,
    narrowing: allOf([narrowing, inText.match]),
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
