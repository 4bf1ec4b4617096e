import type { LogTransaction } from './log-transaction.js';
import { Repeats } from './repeats.js';
import { ONLY_ROLLBACK_MARK } from './rows.js';
import { long, type Sql } from './sql.js';

/** Of a change's system metadata only a rollback's mark stays: the rest is free text from its sender. */
const ERASE = `UPDATE changes c SET value = NULL, sources = NULL, system_metadata = ${ONLY_ROLLBACK_MARK}`;
const OF_TARGET = `urn = $1 AND ($2::text IS NULL OR aspect_name = $2)`;

const ERASE_ASPECTS = `
  WITH erased AS (${ERASE} WHERE ${OF_TARGET} AND point_id = '' AND kind <> 'purge' RETURNING change_type)
  SELECT count(*)::int AS count, EXISTS (SELECT FROM changes WHERE ${OF_TARGET} AND kind = 'point') AS "hasPoints"
  FROM erased WHERE change_type = 'UPSERT'`;

const POINTS_PER_STATEMENT = 2000;

const ERASE_POINTS = `
  WITH page AS (
    SELECT aspect_name, point_id, sequence FROM changes
    WHERE ${OF_TARGET} AND point_id <> '' AND sequence <= $3 AND (urn, aspect_name, point_id, sequence) > ($1, $4, $5, $6)
    ORDER BY urn, aspect_name, point_id, sequence LIMIT ${POINTS_PER_STATEMENT}
  ), erased AS (${ERASE} WHERE sequence = ANY(ARRAY(SELECT sequence FROM page)) RETURNING change_type)
  SELECT (SELECT count(*)::int FROM erased WHERE change_type = 'UPSERT') AS count, aspect_name AS "aspectName", point_id AS "pointId", sequence
  FROM page ORDER BY aspect_name DESC, point_id DESC, sequence DESC LIMIT 1`;

/** A rejection may have been refused for a wrong aspect name or for being unreadable, so any that mentions the URN goes. */
const ERASE_REJECTIONS = `
  WITH erased AS (
    UPDATE rejections SET reason = 'purged', proposal = NULL, raw = NULL
    WHERE urn = $1 OR position(convert_to($1, 'UTF8') IN raw) > 0
    RETURNING 1
  ) SELECT count(*)::int AS count FROM erased`;

/** Erases an entity, or one of its aspects, from all history but for its points. The keys must have been deleted first. */
export async function erase(
  { sql }: LogTransaction,
  urn: string,
  aspectName: string | undefined,
): Promise<{ erased: number; rejections: number; hasPoints: boolean }> {
  const [changes] = await sql.query<{ count: number; hasPoints: boolean }>(long(ERASE_ASPECTS), [urn, aspectName]);
  await new Repeats(sql).forgetItems(urn, aspectName);
  const [rejections] = await sql.query<{ count: number }>(long(ERASE_REJECTIONS), [urn]);
  return { erased: changes?.count ?? 0, rejections: rejections?.count ?? 0, hasPoints: changes?.hasPoints ?? false };
}

/** Erases the points that were logged through a sequence, in short statements and without the lock. Gives their number. */
export async function erasePoints(
  sql: Sql,
  urn: string,
  aspectName: string | undefined,
  through: number,
): Promise<number> {
  type Step = { count: number; aspectName: string; pointId: string; sequence: string };
  let erased = 0;
  for (let last: Step | undefined = { count: 0, aspectName: aspectName ?? '', pointId: '', sequence: '0' }; last;) {
    erased += last.count;
    const parameters: unknown[] = [urn, aspectName, through, last.aspectName, last.pointId, last.sequence];
    [last] = await sql.query<Step>(long(ERASE_POINTS), parameters);
  }
  return erased;
}
