import { z } from 'zod';
import { Failure } from '#base/errors';
import { MAX_PAGE_SIZE } from '#core/api';
import type { SearchQuery, SortKey } from '#core/catalog';
import { decodeFields, ENTITY_NAME, URN, type Fields } from '#core/indexing';
import { fieldsOf, sortValueOf } from './fields.js';
import { FIELDS, type Hits, type Session } from './session.js';
import { joinSql, sql, Sql } from './sql.js';

const SCORE = '_score';
const MAX_SORT_KEYS = 8;
/** Longer values tie, which keeps cursors short enough for a URL. */
const MAX_SORTED_LENGTH = 100;

const cursorSchema = z.object({
  /** The sort values of the last result, its URN last. */
  after: z.array(z.union([z.string(), z.number()])),
  /** The corrected text, which later pages keep even if the typo has a match by then. */
  text: z.string().optional(),
});
export type Cursor = z.infer<typeof cursorSchema>;

export interface Row {
  readonly fields: Fields;
  readonly score: number;
}

interface Ordering {
  readonly value: Sql;
  readonly descending: boolean;
}

export function encodeCursor(cursor: Cursor): string {
  return Buffer.from(JSON.stringify(cursor)).toString('base64url');
}

export function decodeCursor(text: string | undefined): Cursor | undefined {
  if (!text) return undefined;
  try {
    return cursorSchema.parse(JSON.parse(Buffer.from(text, 'base64url').toString()));
  } catch (cause) {
    throw new Failure('invalid', 'the cursor is not one that a search returned', { cause });
  }
}

/**
 * One page, and where the next starts if there is one. A page starts after the last result's sort values, not at a
 * position, so deleting what has been read skips nothing.
 */
export function readPage(
  session: Session,
  hits: Hits,
  score: Sql,
  { sort = [], limit, offset = 0 }: Pick<SearchQuery, 'sort' | 'limit' | 'offset'>,
  after?: Cursor['after'],
): { rows: Row[]; next?: Cursor['after'] } {
  checkPage(limit, offset, sort);
  if (limit === 0) return { rows: [] };
  const keys = sort.length > 0 ? sort : [{ field: SCORE, descending: true }];
  const orderings = [
    ...keys.flatMap((key) => orderingsOf(session, key, score)),
    { value: sql`d.urn`, descending: false },
  ];
  if (after && after.length !== orderings.length) throw new Failure('invalid', 'the cursor is of another sort order');

  const columns = orderings.map(({ value }, at) => sql`${value} AS ${column(at)}`);
  const order = joinSql(
    orderings.map(({ descending }, at) => sql`${column(at)} ${descending ? sql`DESC` : sql`ASC`}`),
    ', ',
  );
  const rest = { ...hits, conditions: [...hits.conditions, ...(after ? [isAfter(orderings, after)] : [])] };
  const page = sql`${session.select(sql`d.id, ${joinSql(columns, ', ')}`, rest)}
    ORDER BY ${order} LIMIT ${limit + 1} OFFSET ${after ? 0 : offset}`;
  const found = session.rows<[string, number, ...Cursor['after']]>(
    sql`SELECT ${FIELDS}, d.* FROM (${page}) d ORDER BY ${order}`,
  );
  const rows = found.slice(0, limit).map(([fields, , first]) => ({
    fields: decodeFields(fields),
    score: keys[0]?.field === SCORE ? Number(first) : 0,
  }));
  return { rows, next: found.length > limit ? found[limit - 1]?.slice(2) : undefined };
}

function checkPage(limit: number, offset: number, sort: readonly SortKey[]): void {
  if (!Number.isInteger(limit) || limit < 0 || limit > MAX_PAGE_SIZE)
    throw new Failure('invalid', `a page holds 0 to ${MAX_PAGE_SIZE} results, not ${limit}`);
  if (!Number.isSafeInteger(offset) || offset < 0) throw new Failure('invalid', `a page cannot start at ${offset}`);
  if (sort.length > MAX_SORT_KEYS) throw new Failure('invalid', `results sort by at most ${MAX_SORT_KEYS} fields`);
}

function column(at: number): Sql {
  return new Sql(`sort${at}`);
}

/** No ordering is ever null: a field gives one that puts missing values last, and one for its first value. */
function orderingsOf(session: Session, { field: name, descending }: SortKey, score: Sql): Ordering[] {
  if (name === SCORE) return [{ value: score, descending }];
  const fields = fieldsOf(session, name);
  if (fields[0].name === URN) return [{ value: sql`d.urn`, descending }];
  if (fields[0].name === ENTITY_NAME) return [{ value: sql`d.name_terms`, descending }];
  const stored = sortValueOf(session, fields);
  const comparable =
    fields[0].kind === 'number'
      ? sql`CAST(${stored} AS REAL)`
      : sql`search_fold(substr(${stored}, 1, ${MAX_SORTED_LENGTH}))`;
  return [
    { value: sql`${stored} IS NULL`, descending: false },
    { value: sql`coalesce(${comparable}, 0)`, descending },
  ];
}

function isAfter(orderings: readonly Ordering[], after: Cursor['after']): Sql {
  return orderings.reduceRight(
    (later, { descending }, at) => {
      const [own, last] = [column(at), after[at] ?? 0];
      return sql`(${own} ${descending ? sql`<` : sql`>`} ${last} OR (${own} = ${last} AND ${later}))`;
    },
    sql`FALSE`,
  );
}
