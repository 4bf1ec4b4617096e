import { LessThan } from 'typeorm';
import type { AspectKey, Run } from '#core/events';
import type { Link } from '#core/pipeline';
import type { Sql } from './sql.js';
import { IS_DATA, keyArrays, KEYS, LINK } from './rows.js';
import { RunRow } from './tables.js';

/** The runs that have logged changes, and what undoing one needs to read. */
export class Runs {
  constructor(private readonly sql: Sql) {}

  /** The most recently started first. `before` is a `firstSequence`. */
  latest({ limit, before, offset }: { limit: number; before?: number; offset?: number }): Promise<Run[]> {
    const where = before === undefined ? {} : { firstSequence: LessThan(before) };
    return this.sql.use((manager) =>
      manager.find(RunRow, { where, order: { firstSequence: 'DESC' }, skip: offset, take: limit }),
    );
  }

  async get(runId: string): Promise<Run | undefined> {
    return (await this.sql.use((manager) => manager.findOneBy(RunRow, { runId }))) ?? undefined;
  }

  /**
   * The keys that a run changed, in the order to undo them: entity by entity, and the latest first. `bytes` is about what
   * undoing one reads and writes.
   */
  keysOf(runId: string): Promise<(AspectKey & { bytes: number })[]> {
    return this.sql.query(
      `SELECT urn, aspect_name AS "aspectName", point_id AS "pointId",
         max(coalesce(octet_length(value), 0) + coalesce((SELECT octet_length(value) FROM changes WHERE sequence = c.previous_sequence), 0)) AS bytes
       FROM changes c WHERE run_id = $1 AND ${IS_DATA} GROUP BY 1, 2, 3
       ORDER BY max(max(sequence)) OVER (PARTITION BY urn) DESC, max(sequence) DESC`,
      [runId],
    );
  }

  /** The whole history of each key, oldest first. */
  links(keys: readonly AspectKey[]): Promise<Link[]> {
    return this.sql.query(
      `SELECT ${LINK}, substring(c.system_metadata FROM '^\\{"restores":(\\d+)')::float8 AS restores FROM ${KEYS} CROSS JOIN LATERAL (
         SELECT * FROM changes c WHERE (urn, aspect_name, point_id) = (k.urn, k.aspect_name, k.point_id) AND ${IS_DATA} OFFSET 0
       ) c ORDER BY c.sequence`,
      keyArrays(keys),
    );
  }

  async valuesAt(sequences: readonly number[]): Promise<Map<number, string | null>> {
    const rows = await this.sql.query<{ at: number; value: string | null }>(
      'SELECT sequence::float8 AS at, value FROM changes WHERE sequence = ANY($1)',
      [sequences],
    );
    return new Map(rows.map(({ at, value }) => [at, value]));
  }
}
