import type { LogTransaction } from './log-transaction.js';
import { ONLY_ROLLBACK_MARK } from './rows.js';
import { long } from './sql.js';

/** Of a change's system metadata only a rollback's mark stays: the rest is free text from its sender. */
const ERASE_CHANGES = `
  WITH erased AS (
    UPDATE changes c SET value = NULL, system_metadata = ${ONLY_ROLLBACK_MARK}
    WHERE urn = $1 AND ($2::text IS NULL OR aspect_name = $2) AND kind <> 'purge'
    RETURNING change_type
  ) SELECT count(*)::int AS count FROM erased WHERE change_type = 'UPSERT'`;

/** A rejection may have been refused for a wrong aspect name or for being unreadable, so any that mentions the URN goes. */
const ERASE_REJECTIONS = `
  WITH erased AS (
    UPDATE rejections SET reason = 'purged', proposal = NULL, raw = NULL
    WHERE urn = $1 OR position(convert_to($1, 'UTF8') IN raw) > 0
    RETURNING 1
  ) SELECT count(*)::int AS count FROM erased`;

/** Erases the values of an entity, or of one of its aspects, from all history. The keys must have been deleted first. */
export async function erase(
  { sql }: LogTransaction,
  urn: string,
  aspectName: string | undefined,
): Promise<{ erased: number; rejections: number }> {
  const [changes] = await sql.query<{ count: number }>(long(ERASE_CHANGES), [urn, aspectName]);
  const [rejections] = await sql.query<{ count: number }>(long(ERASE_REJECTIONS), [urn]);
  return { erased: changes?.count ?? 0, rejections: rejections?.count ?? 0 };
}
