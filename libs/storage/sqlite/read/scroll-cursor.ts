import { Failure } from '#base/errors';

/** A cursor holds the sort key of a page's last row, so rows that come or go between pages shift nothing. */
export function encodeCursor(key: readonly string[]): string {
  return Buffer.from(JSON.stringify(key)).toString('base64url');
}

export function decodeCursor(cursor: string, length: number): string[] {
  let key: unknown;
  try {
    key = JSON.parse(Buffer.from(cursor, 'base64url').toString());
  } catch {
    key = undefined;
  }
  if (Array.isArray(key) && key.length === length && key.every((part) => typeof part === 'string')) return key;
  throw new Failure('invalid', 'the cursor is not one that this query gave');
}

/** Makes a page from a query that asked for one row more than the limit. */
export function pageOf<Row>(
  rows: Row[],
  limit: number,
  keyOf: (row: Row) => readonly string[],
): { rows: Row[]; cursor?: string } {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { rows: rows.slice(0, limit), ...(last && { cursor: encodeCursor(keyOf(last)) }) };
}
