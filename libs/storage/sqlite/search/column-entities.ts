import { columnMatcher, columnName } from '#base/columns';
import { groupBy } from '#base/multimap';
import { assetOf, COLUMN_TYPE, partsOf } from '#base/urn';
import { FIELD_PATHS, type ColumnLabel } from '#core/indexing';
import { intersection } from './hits.js';
import { EVERYTHING } from './keys.js';
import { ofTypes } from './references.js';
import { FIELDS, NOT_REMOVED, urnIn, type Hits, type Session } from './session.js';
import { fieldPath, sql } from './sql.js';

/**
 * By table, the tags or terms on those of its columns' entities that are among `columns`. They are joined to the table here and not
 * in its document, because a caller may be allowed to read the one without the other. A column that the schema lacks is left out.
 */
export function columnEntityLabels(session: Session, field: string, columns: Hits): Map<string, ColumnLabel[]> {
  const live = intersection([{ match: ofTypes([COLUMN_TYPE]), conditions: [NOT_REMOVED] }, columns]);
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

function valuesByUrn(session: Session, field: string, hits: Hits): [urn: string, values: string[]][] {
  return session
    .rows<[string, string | null]>(session.select(sql`d.urn, ${FIELDS} -> ${fieldPath(field)}`, hits))
    .map(([urn, list]) => [urn, JSON.parse(list ?? '[]') as string[]]);
}
