import { columnMatcher, columnName } from '#base/columns';
import { groupBy } from '#base/multimap';
import { assetOf, COLUMN_TYPE, partsOf } from '#base/urn';
import { FIELD_PATHS, URN, type ColumnLabel } from '#core/indexing';
import { intersection, matching, matchingAny, NOT_REMOVED, urnIn, type Hits } from './hits.js';
import { EVERYTHING, presenceKey, valueKey } from './keys.js';
import { allOf, type Match } from './match.js';
import { perQuery } from './per-query.js';
import { ofTypes } from './references.js';
import type { Session } from './session.js';

/** Most catalogs have no tag or term on a column's entity, which one lookup shows. */
export const isOnColumns = perQuery(
  (session: Session, field: string): boolean => session.count(matching(havingField(field)), 1) > 0,
);

/** The entities of the columns of these tables. */
export function columnsOf(tables: readonly string[]): Hits {
  return matchingAny(tables.map((urn) => valueKey('parent', urn)));
}

export function havingField(field: string): Match {
  return allOf([ofTypes([COLUMN_TYPE]), presenceKey(field)]);
}

/**
 * By table, the tags or terms on those of its columns' entities that are among `columns`. They are joined to the table here and not
 * in its document, because a caller may be allowed to read the one without the other. A column that the schema lacks is left out.
 */
export function columnEntityLabels(session: Session, field: string, columns: Hits): Map<string, ColumnLabel[]> {
  if (!isOnColumns(session, field)) return new Map();
  const live = intersection([{ match: havingField(field), conditions: [NOT_REMOVED] }, columns]);
  const byTable = groupBy(valuesByUrn(session, field, live), ([urn]) => assetOf(urn));
  if (byTable.size === 0) return new Map();
  const tables = { match: EVERYTHING, conditions: [urnIn([...byTable.keys()])] };
  return new Map(
    valuesByUrn(session, FIELD_PATHS, tables).map(([table, paths]) => {
      const inSchema = paths.length > 0 ? columnMatcher(paths) : (path: string) => path;
      const labels = (byTable.get(table) ?? []).flatMap(([urn, values]) => {
        const path = inSchema(partsOf(urn)[1] ?? '');
        return path === undefined ? [] : values.map((label) => ({ name: columnName(path), label }));
      });
      return [table, labels];
    }),
  );
}

function valuesByUrn(session: Session, field: string, hits: Hits): [urn: string, values: readonly string[]][] {
  return session
    .documents(hits, { only: [field] })
    .map((fields) => [fields.get(URN)?.[0] ?? '', fields.get(field) ?? []]);
}
