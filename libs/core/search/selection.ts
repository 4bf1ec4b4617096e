import type { Selection } from '#core/catalog';
import { entityTypeNamed } from '#core/indexing';
import { namesRemoved, planFilter } from './filter-plan.js';
import { intersection, matching, NOT_REMOVED, type Hits } from './hits.js';
import { EVERYTHING } from './keys.js';
import { allOf, type Match } from './match.js';
import { planQuery, type QueryPlan } from './query-plan.js';
import { ofTypes } from './references.js';
import type { Session } from './session.js';
import { planSearchText } from './text-plan.js';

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
      ...(urns ? [{ kind: selection.merge ? 'anyName' : 'urn', urns } as const] : []),
      ...found.conditions,
    ],
  };
  return {
    ...typed,
    hits: session.prepared(candidates, found.conditions.length > 0),
    narrowing: allOf([given.match, typed.narrowing]),
  };
}
