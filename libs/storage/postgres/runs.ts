import { LessThan } from 'typeorm';
import type { ReadScope } from '#core/access';
import type { Run } from '#core/events';
import { scopePattern } from './read-scope.js';
import { long, type Sql } from './sql.js';
import { RunRow } from './tables.js';

/** Each run as if it had changed only the URNs that match $1. */
const RUNS_IN_SCOPE = `
  SELECT r.run_id AS "runId", seen.*, r.first_sequence::float8 AS place FROM runs r CROSS JOIN LATERAL (
    SELECT min(actor) AS actor, count(*)::float8 AS changes, min(sequence)::float8 AS "firstSequence",
      max(sequence)::float8 AS "lastSequence", min(time)::float8 AS "startedAt", max(time)::float8 AS "endedAt"
    FROM changes WHERE run_id = r.run_id AND urn ~ $1
  ) seen WHERE seen.changes > 0`;

type PlacedRun = Run & { readonly place: number };

/** The runs that have logged changes. */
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
}
