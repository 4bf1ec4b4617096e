import { Any, LessThan } from 'typeorm';
import type { ReadScope } from '#core/access';
import { rollbackMarkOf, type AspectKey, type Run } from '#core/events';
import type { ChangeHeader } from '#core/pipeline';
import { scopePattern } from './read-scope.js';
import { CHANGE_HEADER, IS_DATA, keyArrays, KEYS, ONLY_ROLLBACK_MARK } from './rows.js';
import { long, type Sql } from './sql.js';
import { ChangeRow, RunRow } from './tables.js';

/** Each run as if it had changed only the URNs that match $1. */
const RUNS_IN_SCOPE = `
  SELECT r.run_id AS "runId", seen.*, r.first_sequence::float8 AS place FROM runs r CROSS JOIN LATERAL (
    SELECT min(actor) AS actor, count(*)::float8 AS changes, min(sequence)::float8 AS "firstSequence",
      max(sequence)::float8 AS "lastSequence", min(time)::float8 AS "startedAt", max(time)::float8 AS "endedAt"
    FROM changes WHERE run_id = r.run_id AND urn ~ $1
  ) seen WHERE seen.changes > 0`;

type PlacedRun = Run & { readonly place: number };

/** The runs that have logged changes, and what undoing one needs to read. */
export class RunStore {
  constructor(private readonly sql: Sql) {}

  /** The most recently started first. `before` is a `place`. */
  async latest(scope: ReadScope, { limit, before }: { limit: number; before?: number }): Promise<PlacedRun[]> {
    if (scope !== null) {
      return this.sql.query(
        long(
          `${RUNS_IN_SCOPE} AND ($2::bigint IS NULL OR r.first_sequence < $2) ORDER BY r.first_sequence DESC LIMIT $3`,
        ),
        [scopePattern(scope), before, limit],
      );
    }
    const where = before === undefined ? {} : { firstSequence: LessThan(before) };
    const runs = await this.sql.use((manager) =>
      manager.find(RunRow, { where, order: { firstSequence: 'DESC' }, take: limit }),
    );
    return runs.map((run) => ({ ...run, place: run.firstSequence }));
  }

  async get(scope: ReadScope, runId: string): Promise<Run | undefined> {
    if (scope === null) return (await this.sql.use((manager) => manager.findOneBy(RunRow, { runId }))) ?? undefined;
    const found = await this.sql.query<PlacedRun>(long(`${RUNS_IN_SCOPE} AND r.run_id = $2`), [
      scopePattern(scope),
      runId,
    ]);
    return found.map(({ place, ...run }) => run)[0];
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
