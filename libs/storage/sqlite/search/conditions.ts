import { decodeFields, PLACE } from '#core/indexing';
import { EVERYTHING, filterTest, patternTest, shownPlaces, type Condition, type Hits } from '#core/search';
import { anyNameIn, FIELDS, IS_ASSET, isAmong, isAmongAny, someFields, urnIn } from './expressions.js';
import { storedResult } from './replica-facts.js';
import type { SqlSession } from './session.js';
import { fieldPath, joinSql, sql, type Sql } from './sql.js';

export function conditionSql(session: SqlSession, condition: Condition): Sql {
  switch (condition.kind) {
    case 'removed':
      return condition.is ? sql`d.removed` : sql`NOT d.removed`;
    case 'urn':
      return urnIn(condition.urns);
    case 'anyName':
      return anyNameIn(condition.urns);
    case 'notOfType':
      return sql`d.type NOT IN (SELECT value FROM json_each(${JSON.stringify(condition.types)}))`;
    case 'anyMatch':
      return isAmongAny(condition.matches);
    case 'filter': {
      const passes = filterTest(condition.groups);
      const names = condition.groups.flat().flatMap(({ checks }) => checks.map(({ field }) => field.name));
      return session.test(someFields(new Set(names)), (stored) => passes(decodeFields(stored)));
    }
    case 'pattern': {
      const hasWord = patternTest(session.schema, condition.pattern);
      return session.test(FIELDS, (stored) => hasWord(decodeFields(stored)));
    }
    case 'shownAt': {
      const wanted = new Set(condition.places);
      const isShown = (values: string): boolean =>
        shownPlaces(JSON.parse(values) as string[]).some((place) => wanted.has(place));
      return sql`(NOT ${IS_ASSET} OR ${session.test(sql`${FIELDS} -> ${fieldPath(PLACE)}`, isShown)})`;
    }
    case 'outcome':
      return sql`coalesce(${storedResult(session, condition.check, sql`r.outcome`)}, 'errored')
        IN (SELECT value FROM json_each(${JSON.stringify(condition.outcomes)}))`;
    case 'inAny':
      return sql`(${joinSql(
        condition.sets.map((set) => membership(session, set)),
        ' OR ',
      )})`;
    case 'notIn':
      return sql`NOT ${membership(session, condition.set)}`;
    case 'found':
      return sql`d.id IN (SELECT value FROM json_each(${condition.ids}))`;
  }
}

function membership(session: SqlSession, { match, conditions }: Hits): Sql {
  const tests = conditions.map((condition) => conditionSql(session, condition));
  return sql`(${joinSql([match === EVERYTHING ? sql`TRUE` : isAmong(match), ...tests], ' AND ')})`;
}
