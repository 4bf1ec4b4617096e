import { decodeFields, URN } from '#core/indexing';
import {
  MAX_SORTED_LENGTH,
  ofAnotherOrder,
  type Cursor,
  type Hits,
  type Ordering,
  type Page,
  type PageRequest,
} from '#core/search';
import { FIELDS, ofFields } from './expressions.js';
import { scoreOf } from './score.js';
import type { SqlSession } from './session.js';
import { fieldPath, joinSql, sql, Sql } from './sql.js';

interface SortColumn {
  readonly value: Sql;
  readonly descending: boolean;
}

export function readPage(session: SqlSession, hits: Hits, { order: keys, limit, offset, after }: PageRequest): Page {
  if (limit === 0) return { rows: [] };
  const orderings = [...keys.flatMap((key) => columnsOf(session, key)), { value: sql`d.urn`, descending: false }];
  if (after && after.length !== orderings.length) throw ofAnotherOrder();

  const columns = orderings.map(({ value }, at) => sql`${value} AS ${column(at)}`);
  const order = joinSql(
    orderings.map(({ descending }, at) => sql`${column(at)} ${descending ? sql`DESC` : sql`ASC`}`),
    ', ',
  );
  const rest = after ? [isAfter(orderings, after)] : [];
  const page = sql`${session.select(sql`d.id, ${joinSql(columns, ', ')}`, hits, ...rest)}
    ORDER BY ${order} LIMIT ${limit + 1} OFFSET ${offset}`;
  const found = session.rows<[string, number, ...Cursor['after']]>(
    sql`SELECT ${FIELDS}, d.* FROM (${page}) d ORDER BY ${order}`,
  );
  const rows = found.slice(0, limit).map(([fields, , first]) => ({
    fields: decodeFields(fields),
    score: keys[0]?.by === 'score' ? Number(first) : 0,
  }));
  return { rows, next: found.length > limit ? found[limit - 1]?.slice(2) : undefined };
}

function column(at: number): Sql {
  return new Sql(`sort${at}`);
}

/** No ordering is ever null: a field gives one that puts missing values last, and one for its first value. */
function columnsOf(session: SqlSession, ordering: Ordering): SortColumn[] {
  const { descending } = ordering;
  if (ordering.by === 'score') return [{ value: scoreOf(session.schema, ordering.ranking), descending }];
  if (!('isNumber' in ordering)) return [{ value: ordering.by === 'urn' ? sql`d.urn` : sql`d.name_terms`, descending }];
  const stored = firstValue(session, ordering);
  const comparable = ordering.isNumber
    ? sql`CAST(${stored} AS REAL)`
    : sql`search_fold(substr(${stored}, 1, ${MAX_SORTED_LENGTH}))`;
  return [
    { value: sql`${stored} IS NULL`, descending: false },
    { value: sql`coalesce(${comparable}, 0)`, descending },
  ];
}

function firstValue(session: SqlSession, ordering: Extract<Ordering, { isNumber: boolean }>): Sql {
  if (ordering.by === 'fields') {
    const firsts = ordering.fields.map((field) => sql`fields ->> ${`${fieldPath(field)}[0]`}`);
    return ofFields(sql`coalesce(${joinSql(firsts, ', ')}, NULL)`);
  }
  const firstOf = (urns: string): string | null =>
    (JSON.parse(urns) as string[]).flatMap((urn) => ordering.values.get(urn) ?? [])[0] ?? null;
  return session.call(ofFields(sql`fields -> ${fieldPath(URN)}`), firstOf);
}

function isAfter(orderings: readonly SortColumn[], after: Cursor['after']): Sql {
  return orderings.reduceRight(
    (later, { descending }, at) => {
      const [own, last] = [column(at), after[at] ?? 0];
      return sql`(${own} ${descending ? sql`<` : sql`>`} ${last} OR (${own} = ${last} AND ${later}))`;
    },
    sql`FALSE`,
  );
}
