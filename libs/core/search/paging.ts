import { z } from 'zod';
import { Failure, quote } from '#base/errors';
import { MAX_PAGE_SIZE } from '#core/api';
import type { SearchQuery, SortKey } from '#core/catalog';
import { ENTITY_NAME, URN, type Fields } from '#core/indexing';
import { fieldsOf, isStored } from './fields.js';
import type { Ranking } from './ranking.js';
import { relatedValues, type RelatedValues } from './related-values.js';
import type { Session } from './session.js';

const SCORE = '_score';
const MAX_SORT_KEYS = 8;
/** Longer values tie, which keeps cursors short enough for a URL. */
export const MAX_SORTED_LENGTH = 100;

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

export interface Page {
  readonly rows: readonly Row[];
  /** Where the next page starts, if there is one. */
  readonly next?: Cursor['after'];
}

/** A page starts after the last result's sort values, not at a position, so deleting what has been read skips nothing. */
export interface PageRequest {
  /** Ties go by URN. A row has a score only if that comes first. */
  readonly order: readonly Ordering[];
  readonly limit: number;
  readonly offset: number;
  readonly after?: Cursor['after'];
}

/** A value is compared as a number, or folded and cut to `MAX_SORTED_LENGTH`. Documents without one come last. */
export type Ordering = { readonly descending: boolean } & (
  | { readonly by: 'score'; readonly ranking: Ranking }
  | { readonly by: 'urn' | 'name' }
  /** The first value of the first of these that it has. */
  | { readonly by: 'fields'; readonly fields: readonly string[]; readonly isNumber: boolean }
  /** The first value of the first of its names that has any. */
  | { readonly by: 'related'; readonly values: RelatedValues; readonly isNumber: boolean }
);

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

export function ofAnotherOrder(): Failure {
  return new Failure('invalid', 'the cursor is of another sort order');
}

export function pageRequest(
  session: Session,
  { sort = [], limit, offset = 0 }: Pick<SearchQuery, 'sort' | 'limit' | 'offset'>,
  ranking: Ranking | undefined,
  after?: Cursor['after'],
): PageRequest {
  checkPage(limit, offset, sort);
  const keys = limit === 0 ? [] : sort.length > 0 ? sort : [{ field: SCORE, descending: true }];
  return { order: keys.map((key) => orderingOf(session, key, ranking)), limit, offset: after ? 0 : offset, after };
}

function checkPage(limit: number, offset: number, sort: readonly SortKey[]): void {
  if (!Number.isInteger(limit) || limit < 0 || limit > MAX_PAGE_SIZE)
    throw new Failure('invalid', `a page holds 0 to ${MAX_PAGE_SIZE} results, not ${limit}`);
  if (!Number.isSafeInteger(offset) || offset < 0) throw new Failure('invalid', `a page cannot start at ${offset}`);
  if (sort.length > MAX_SORT_KEYS) throw new Failure('invalid', `results sort by at most ${MAX_SORT_KEYS} fields`);
}

function orderingOf(session: Session, { field: name, descending }: SortKey, ranking?: Ranking): Ordering {
  if (name === SCORE && ranking) return { by: 'score', ranking, descending };
  const fields = fieldsOf(session, name);
  const [first] = fields;
  if (first.name === URN) return { by: 'urn', descending };
  if (first.name === ENTITY_NAME) return { by: 'name', descending };
  const isNumber = first.kind === 'number';
  if (fields.some(isStored)) return { by: 'fields', fields: fields.map((field) => field.name), isNumber, descending };
  const values = relatedValues(session, first.name);
  if (!values) throw new Failure('invalid', `results cannot be sorted by ${quote(first.name)}, only filtered`);
  return { by: 'related', values, isNumber, descending };
}
