import type { ReadScope } from '#core/access';
import { EDIT_RUN_PREFIX, JOB_RUN_PREFIX, SHEET_RUN_PREFIX, type Run } from '#core/events';
import { inScope } from './read-scope.js';
import { long, type Sql } from './sql.js';
import { RunRow } from './tables.js';

const RUNS = `
  SELECT run_id AS "runId", actor, changes::float8, first_sequence::float8 AS "firstSequence", last_sequence::float8 AS "lastSequence",
    started_at::float8 AS "startedAt", ended_at::float8 AS "endedAt", first_sequence::float8 AS place
  FROM runs r WHERE true`;

/** Each run as if it had changed only the URNs in scope. */
const runsIn = (scope: ReadScope): string => `
  SELECT r.run_id AS "runId", seen.*, r.first_sequence::float8 AS place FROM runs r CROSS JOIN LATERAL (
    SELECT min(actor) AS actor, count(*)::float8 AS changes, min(sequence)::float8 AS "firstSequence",
      max(sequence)::float8 AS "lastSequence", min(time)::float8 AS "startedAt", max(time)::float8 AS "endedAt"
    FROM changes WHERE run_id = r.run_id AND ${inScope(scope, 'changes.urn')}
  ) seen WHERE seen.changes > 0`;

type PlacedRun = Run & { readonly place: number };

/** The runs that have logged changes. */
export class RunStore {
  constructor(private readonly sql: Sql) {}

  /** The most recently started first. `before` is a `place`. `edits` are single saves in the app, and `jobs` OpenLineage's runs. */
  latest(
    scope: ReadScope,
    page: { limit: number; before?: number; edits: boolean; jobs: boolean },
  ): Promise<PlacedRun[]> {
    return this.sql.query(
      long(`${scope === null ? RUNS : runsIn(scope)} AND ($1::bigint IS NULL OR r.first_sequence < $1)
        AND ($3 OR NOT starts_with(r.run_id, '${EDIT_RUN_PREFIX}') OR starts_with(r.run_id, '${SHEET_RUN_PREFIX}'))
        AND ($4 OR NOT starts_with(r.run_id, '${JOB_RUN_PREFIX}'))
        ORDER BY r.first_sequence DESC LIMIT $2`),
      [page.before, page.limit, page.edits, page.jobs],
    );
  }

  async get(scope: ReadScope, runId: string): Promise<Run | undefined> {
    if (scope === null) return (await this.sql.use((manager) => manager.findOneBy(RunRow, { runId }))) ?? undefined;
    const found = await this.sql.query<PlacedRun>(long(`${runsIn(scope)} AND r.run_id = $1`), [runId]);
    return found.map(({ place, ...run }) => run)[0];
  }
}
