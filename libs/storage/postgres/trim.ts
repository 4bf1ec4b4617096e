import { LessThanOrEqual } from 'typeorm';
import type { LogTransaction } from './log-transaction.js';
import { Repeats } from './repeats.js';
import { IS_DATA } from './rows.js';
import { long, type Sql } from './sql.js';
import { ChangeRow } from './tables.js';

const SWEEP_STEP = 20_000;

/** The last place at or before a sequence where a request ends. A horizon must be one, since a replica can stop there. */
export async function requestEndBy(sql: Sql, sequence: number): Promise<number> {
  const where = { sequence: LessThanOrEqual(sequence), endsRequest: true };
  const end = await sql.use((manager) =>
    manager.findOne(ChangeRow, { select: { sequence: true }, where, order: { sequence: 'DESC' } }),
  );
  return end?.sequence ?? 0;
}

/**
 * Moves the horizon, and drops the points at or before it from the present. The newest point of each entity's aspect stays,
 * because for a checkpoint or a profile that is the current value. Replicas apply the same rule at the `trim` change.
 */
export async function moveHorizon({ sql }: LogTransaction, through: number): Promise<void> {
  await sql.query('UPDATE log_head SET trimmed_through = greatest(trimmed_through, $1)', [through]);
  await sql.query(
    long(`WITH points AS (
       SELECT a.*, max(a.point_id) OVER (PARTITION BY a.urn, a.aspect_name) AS newest
       FROM aspects a JOIN changes c USING (sequence) WHERE a.point_id <> '' AND c.value IS NOT NULL
     )
     DELETE FROM aspects a USING points p
     WHERE (a.urn, a.aspect_name, a.point_id) = (p.urn, p.aspect_name, p.point_id) AND p.sequence <= $1 AND p.point_id <> p.newest`),
    [through],
  );
}

/**
 * Removes what no reader at or after the horizon can need, in short statements and without the lock. It can be interrupted
 * and repeated. The change at the horizon always stays: the ids after it chain from it.
 */
export async function sweep(sql: Sql, through: number): Promise<number> {
  let removed = 0;
  for (let after = 0; after < through; after += SWEEP_STEP) {
    const [step] = await sql.query<{ removed: number }>(
      long(`WITH gone AS (
         DELETE FROM changes c WHERE c.sequence > $1 AND c.sequence <= $1 + ${SWEEP_STEP} AND c.sequence < $2 AND (
           (${IS_DATA} OR c.kind = 'model') AND EXISTS (
             SELECT FROM changes later
             WHERE (later.urn, later.aspect_name, later.point_id) = (c.urn, c.aspect_name, c.point_id)
               AND later.sequence > c.sequence AND later.sequence <= $2 AND later.kind NOT IN ('purge', 'trim')
             OFFSET 0)
           OR c.kind = 'point' AND NOT EXISTS (
             SELECT FROM aspects a WHERE (a.urn, a.aspect_name, a.point_id) = (c.urn, c.aspect_name, c.point_id) OFFSET 0))
         RETURNING 1)
       SELECT count(*)::int AS removed FROM gone`),
      [after, through],
    );
    removed += step?.removed ?? 0;
  }
  await sql.query(long('DELETE FROM rejections WHERE time < (SELECT time FROM changes WHERE sequence = $1)'), [
    through,
  ]);
  await sql.query(
    long('DELETE FROM runs r WHERE last_sequence <= $1 AND NOT EXISTS (SELECT FROM changes WHERE run_id = r.run_id)'),
    [through],
  );
  await new Repeats(sql).sweep(through);
  return removed;
}
