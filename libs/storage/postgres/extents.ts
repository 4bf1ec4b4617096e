import type { ReadScope } from '#core/access';
import type { Extent, RunExtent } from '#core/api';
import { inScope } from './read-scope.js';
import { plainArray } from './rows.js';
import type { Sql } from './sql.js';

type Row<Key> = Key & { readonly before: number | null; readonly after: number | null };

const endInScope = (scope: ReadScope, order: 'ASC' | 'DESC'): string => `(
  SELECT sequence FROM changes WHERE sequence BETWEEN r.first_sequence AND r.last_sequence AND run_id = r.run_id
    AND ${inScope(scope, 'changes.urn')}
  ORDER BY sequence ${order} LIMIT 1)`;

/** Each run as if it had changed only the URNs in scope. */
const runsIn = (scope: ReadScope): string => `
  SELECT r.run_id AS "runId", CASE WHEN r.first_sequence > h.trimmed_through THEN first - 1 END::float8 AS before,
    CASE WHEN last >= h.trimmed_through THEN last END::float8 AS after
  FROM log_head h, runs r CROSS JOIN LATERAL (
    SELECT ${scope ? endInScope(scope, 'ASC') : 'r.first_sequence'} AS first,
      ${scope ? endInScope(scope, 'DESC') : 'r.last_sequence'} AS last OFFSET 0
  ) seen`;

const REQUESTS = `
  SELECT s.at::float8 AS sequence,
    CASE WHEN s.at > h.trimmed_through THEN
      coalesce((SELECT sequence FROM changes WHERE sequence < s.at AND ends_request ORDER BY sequence DESC LIMIT 1), 0)
    END::float8 AS before,
    CASE WHEN s.at >= h.trimmed_through THEN
      (SELECT sequence FROM changes WHERE sequence >= s.at AND ends_request ORDER BY sequence LIMIT 1)
    END::float8 AS after
  FROM log_head h, unnest($1::bigint[]) s(at)`;

const MAX_UNDER_WAY = 10;

/** Where requests and runs begin and end in the log. Between those places the catalog was only half written. */
export class Extents {
  constructor(private readonly sql: Sql) {}

  /** Of the request that each change was part of, by the change's sequence. */
  async ofRequests(sequences: readonly number[]): Promise<Map<number, Extent>> {
    const rows = await this.sql.query<Row<{ sequence: number }>>(REQUESTS, [plainArray(sequences)]);
    return new Map(rows.map((row) => [row.sequence, extentOf(row)]));
  }

  async ofRuns(scope: ReadScope, runIds: readonly string[]): Promise<Map<string, Extent>> {
    const rows = await this.sql.query<Row<{ runId: string }>>(`${runsIn(scope)} WHERE r.run_id = ANY($1)`, [runIds]);
    return new Map(rows.map((row) => [row.runId, extentOf(row)]));
  }

  /** The runs that had begun at a sequence and went on after it, the latest to begin first. */
  async underWay(scope: ReadScope, sequence: number): Promise<RunExtent[]> {
    const rows = await this.sql.query<Row<{ runId: string }>>(
      `${runsIn(scope)} WHERE r.first_sequence <= $1 AND r.last_sequence > $1 AND first <= $1 AND last > $1
       ORDER BY first DESC LIMIT ${MAX_UNDER_WAY}`,
      [sequence],
    );
    return rows.map((row) => ({ runId: row.runId, ...extentOf(row) }));
  }
}

function extentOf({ before, after }: Row<object>): Extent {
  return { before: before ?? undefined, after: after ?? undefined };
}
