import { LessThan } from 'typeorm';
import type { Link } from '#pipeline';
import type { Sql } from './database.js';
import { IS_DATA, LINK } from './rows.js';
import { RunRow } from './tables.js';

export interface Run {
  readonly runId: string;
  readonly actor: string;
  /** How many it logged, trimmed ones included. */
  readonly changes: number;
  readonly firstSequence: number;
  readonly lastSequence: number;
  readonly startedAt: number;
  readonly endedAt: number;
}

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

  /** The entities that a run changed, the latest first. */
  entitiesOf(runId: string): Promise<{ urn: string; changes: number }[]> {
    return this.sql.query(
      `SELECT urn, count(*)::int AS changes FROM changes c WHERE run_id = $1 AND ${IS_DATA} GROUP BY urn ORDER BY max(sequence) DESC`,
      [runId],
    );
  }

  /** The whole history, oldest first, of each key of these entities that the run changed. */
  links(runId: string, urns: readonly string[]): Promise<Link[]> {
    return this.sql.query(
      `SELECT ${LINK}, substring(c.system_metadata FROM '^\\{"restores":(\\d+)')::float8 AS restores
       FROM unnest($2::text[]) AS k(urn) CROSS JOIN LATERAL (
         SELECT *, bool_or(run_id = $1) OVER (PARTITION BY aspect_name, point_id) AS touched FROM changes c WHERE urn = k.urn AND ${IS_DATA}
       ) c WHERE touched ORDER BY c.sequence`,
      [runId, urns],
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
