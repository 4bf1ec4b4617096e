import type { AspectKey } from '#core/events';
import { LogReader } from './log-reader.js';
import { IS_DATA } from './rows.js';
import { long, type Sql } from './sql.js';
import { StoredSources } from './stored-sources.js';

const STEP = 20_000;
const MAX_PROBLEMS = 100;

const NAME = `concat_ws(' ', c.urn, c.aspect_name, nullif(c.point_id, ''))`;
const SAME_KEY = '(o.urn, o.aspect_name, o.point_id) = (c.urn, c.aspect_name, c.point_id)';

/** Each statement sees one snapshot, so writes and trims that go on meanwhile raise no false alarm. */
const CHANGES = `
  SELECT problem FROM generate_series($1::bigint + 1, $2) AS place CROSS JOIN log_head h
  LEFT JOIN LATERAL (SELECT * FROM changes WHERE sequence = place LIMIT 1) c ON true
  LEFT JOIN LATERAL (SELECT id, time FROM changes WHERE sequence = place - 1 LIMIT 1) before ON true
  LEFT JOIN LATERAL (SELECT sequence FROM aspects o WHERE ${SAME_KEY} LIMIT 1) a ON true
  LEFT JOIN LATERAL (SELECT max(sequence) AS sequence FROM changes o WHERE ${SAME_KEY} AND o.sequence < place AND o.kind <> 'purge') earlier ON true
  CROSS JOIN LATERAL (SELECT CASE
    WHEN c.sequence IS NULL AND place >= h.trimmed_through THEN format('log: change %s is missing', place)
    WHEN c.previous_id <> before.id THEN format('log: change %s does not follow the one before it', place)
    WHEN c.time < before.time THEN format('log: change %s is dated before the one before it', place)
    WHEN place = h.sequence AND (c.id <> h.id OR NOT c.ends_request) THEN format('log: change %s is not the head that is recorded', place)
    WHEN ${IS_DATA} AND a.sequence IS NULL AND (c.point_id = '' OR place > h.trimmed_through)
      THEN format('current aspects: %s is missing, but change %s wrote it', ${NAME}, place)
    WHEN c.kind = 'aspect' AND greatest(c.previous_sequence, earlier.sequence) > h.trimmed_through AND c.previous_sequence IS DISTINCT FROM earlier.sequence
      THEN format('log: change %s does not point at the previous change of %s', place, ${NAME})
  END AS problem) found
  WHERE problem IS NOT NULL LIMIT ${MAX_PROBLEMS}`;

const CURRENT = `
  WITH page AS (
    SELECT * FROM aspects WHERE (urn, aspect_name, point_id) > ($1, $2, $3) ORDER BY urn, aspect_name, point_id LIMIT ${STEP}
  ), wrong AS (
    SELECT format('current aspects: %s holds change %s, but the log says %s', ${NAME}, c.sequence, coalesce(last.sequence::text, 'none')) AS problem
    FROM page c CROSS JOIN LATERAL (SELECT max(sequence) AS sequence FROM changes o WHERE ${SAME_KEY} AND o.kind <> 'purge') last
    WHERE last.sequence IS DISTINCT FROM c.sequence LIMIT ${MAX_PROBLEMS}
  )
  SELECT urn, aspect_name AS "aspectName", point_id AS "pointId", array(SELECT problem FROM wrong) AS problems
  FROM page ORDER BY urn DESC, aspect_name DESC, point_id DESC LIMIT 1`;

/** Checks the log for gaps and broken links, and the current aspects and their sources against the log. Names the first problems that it finds. */
export async function verifyLog(sql: Sql): Promise<{ sequence: number; problems: string[] }> {
  const { sequence } = await new LogReader(sql).head();
  const problems: string[] = [];
  for (let after = 0; after < sequence && problems.length < MAX_PROBLEMS; after += STEP) {
    const found = await sql.query<{ problem: string }>(long(CHANGES), [after, Math.min(after + STEP, sequence)]);
    problems.push(...found.map(({ problem }) => problem));
  }
  for (let after: AspectKey = { urn: '', aspectName: '', pointId: '' }; problems.length < MAX_PROBLEMS;) {
    const [last] = await sql.query<AspectKey & { problems: string[] }>(long(CURRENT), [
      after.urn,
      after.aspectName,
      after.pointId,
    ]);
    if (!last) break;
    problems.push(...last.problems);
    after = last;
  }
  for await (const problem of new StoredSources(sql).problems()) if (problems.push(problem) >= MAX_PROBLEMS) break;
  return { sequence, problems };
}
