import { Any, LessThan } from 'typeorm';
import { rollbackMarkOf, type AspectKey, type Run } from '#core/events';
import type { ChangeHeader } from '#core/pipeline';
import { CHANGE_HEADER, IS_DATA, keyArrays, KEYS, ONLY_ROLLBACK_MARK } from './rows.js';
import { long, type Sql } from './sql.js';
import { ChangeRow, RunRow } from './tables.js';

/** The runs that have logged changes, and what undoing one needs to read. */
export class RunStore {
  constructor(private readonly sql: Sql) {}

  /** The most recently started first. `before` is a `firstSequence`. */
  latest({ limit, before }: { limit: number; before?: number }): Promise<Run[]> {
    const where = before === undefined ? {} : { firstSequence: LessThan(before) };
    return this.sql.use((manager) => manager.find(RunRow, { where, order: { firstSequence: 'DESC' }, take: limit }));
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
      long(`SELECT urn, aspect_name AS "aspectName", point_id AS "pointId",
         max(coalesce(octet_length(value), 0) + coalesce((SELECT octet_length(value) FROM changes WHERE sequence = c.previous_sequence), 0)) AS bytes
       FROM changes c WHERE run_id = $1 AND ${IS_DATA} GROUP BY 1, 2, 3
       ORDER BY max(max(sequence)) OVER (PARTITION BY urn) DESC, max(sequence) DESC`),
      [runId],
    );
  }

  /** The whole history of each key, oldest first. */
  async historyOf(keys: readonly AspectKey[]): Promise<ChangeHeader[]> {
    const rows = await this.sql.query<ChangeHeader & { mark: string }>(
      `SELECT ${CHANGE_HEADER}, ${ONLY_ROLLBACK_MARK} AS mark FROM ${KEYS} CROSS JOIN LATERAL (
         SELECT * FROM changes c WHERE (urn, aspect_name, point_id) = (k.urn, k.aspect_name, k.point_id) AND ${IS_DATA} OFFSET 0
       ) c ORDER BY c.sequence`,
      keyArrays(keys),
    );
    return rows.map(({ mark, ...change }) => ({ ...change, rollback: rollbackMarkOf(mark) }));
  }

  async valuesAt(sequences: readonly number[]): Promise<Map<number, string | null>> {
    const where = { sequence: Any(sequences) };
    const rows = await this.sql.use((manager) =>
      manager.find(ChangeRow, { select: { sequence: true, value: true }, where }),
    );
    return new Map(rows.map(({ sequence, value }) => [sequence, value]));
  }
}
