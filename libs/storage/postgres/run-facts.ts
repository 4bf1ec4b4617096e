import { memberOf, parseStored } from '#base/json';
import type { ReadScope } from '#core/access';
import type { Tally } from '#core/api';
import { ROLLBACK_MARK_PREFIX, ROLLBACK_RUN_PREFIX } from '#core/events';
import { inScope } from './read-scope.js';
import { long, type Sql } from './sql.js';

/** A run that undid another. */
export interface LoggedRollback {
  readonly runId: string;
  readonly rollbackOf: string;
  readonly actor: string;
  readonly time: number;
  readonly lastSequence: number;
}

export interface RunCounts {
  /** Those that the log still has. */
  readonly changes: number;
  readonly points: number;
  readonly entities: number;
  readonly aspects: Tally;
  readonly entityTypes: Tally;
}

/** The prefix of the id only narrows the search: the mark is what no sender can write. */
const rollbacksIn = (scope: ReadScope): string => `
  SELECT r.run_id AS "runId", r.actor, r.started_at::float8 AS time, r.last_sequence::float8 AS "lastSequence", c.metadata
  FROM runs r CROSS JOIN LATERAL (
    SELECT system_metadata AS metadata FROM changes
    WHERE sequence BETWEEN r.first_sequence AND r.last_sequence AND run_id = r.run_id AND ${inScope(scope, 'changes.urn')}
      AND starts_with(system_metadata, '${ROLLBACK_MARK_PREFIX}') AND strpos(system_metadata, '"rollbackOf"') > 0
    LIMIT 1
  ) c WHERE r.run_id LIKE '${ROLLBACK_RUN_PREFIX}%' AND r.last_sequence >= $1 ORDER BY r.first_sequence`;

const tallyOf = (column: string): string => `(
  SELECT coalesce(json_agg(t ORDER BY count DESC, value), '[]') FROM (SELECT ${column} AS value, count(*) FROM own GROUP BY 1) t)`;

const countsIn = (scope: ReadScope): string => `
  WITH own AS (SELECT urn, aspect_name, point_id FROM changes WHERE run_id = $1 AND ${inScope(scope, 'changes.urn')})
  SELECT count(*)::int AS changes, count(*) FILTER (WHERE point_id <> '')::int AS points, count(DISTINCT urn)::int AS entities,
    ${tallyOf('aspect_name')} AS aspects, ${tallyOf(`split_part(urn, ':', 3)`)} AS "entityTypes"
  FROM own`;

/** What the log says about runs, beyond their extent. */
export class RunFacts {
  constructor(private readonly sql: Sql) {}

  /** Those that logged something at or after a sequence, oldest first. */
  async rollbacks(scope: ReadScope, from: number): Promise<LoggedRollback[]> {
    type Row = Omit<LoggedRollback, 'rollbackOf'> & { metadata: string };
    const rows = await this.sql.query<Row>(long(rollbacksIn(scope)), [from]);
    return rows.flatMap(({ metadata, ...rollback }) => {
      const rollbackOf = memberOf(parseStored(metadata).properties, 'rollbackOf');
      return typeof rollbackOf === 'string' ? [{ ...rollback, rollbackOf }] : [];
    });
  }

  async counts(scope: ReadScope, runId: string): Promise<RunCounts> {
    const [counts] = await this.sql.query<RunCounts>(long(countsIn(scope)), [runId]);
    if (!counts) throw new Error('an aggregate gave no row');
    return counts;
  }
}
