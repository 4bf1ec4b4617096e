import type { ReadScope } from '#core/access';
import type { Outline } from '#core/alerts';
import type { Totals } from '#core/catalog';
import { inScope } from './read-scope.js';
import { plainArray } from './rows.js';
import type { Sql } from './sql.js';

type Row = [sequence: number, urn: string, aspectName: string, runId: string, isPoint: boolean, bytes: number];

/** Reads of the log that leave the values where they are. It checks no permission. */
export class Outlines {
  constructor(private readonly sql: Sql) {}

  /** The changes of entities in (`after`, `through`]. They come as one text, which costs far less than a row for each. */
  async between(after: number, through: number): Promise<Outline[]> {
    const [all] = await this.sql.query<{ json: string | null }>(
      `SELECT json_agg(json_build_array(sequence, urn, aspect_name, run_id, kind <> 'aspect', coalesce(octet_length(value), 0)))::text AS json
       FROM changes WHERE sequence > $1 AND sequence <= $2 AND kind IN ('aspect', 'point')`,
      [after, through],
    );
    return (JSON.parse(all?.json ?? '[]') as Row[])
      .sort(([a], [b]) => a - b)
      .map(([sequence, urn, aspectName, runId, isPoint, bytes]) => ({
        sequence,
        urn,
        aspectName,
        runId,
        isPoint,
        bytes,
      }));
  }

  async totals(sequences: readonly number[], scope: ReadScope): Promise<Totals> {
    const [totals] = await this.sql.query<Totals>(
      `SELECT count(*)::int AS changes, count(DISTINCT urn)::int AS entities,
         coalesce(array_agg(DISTINCT actor), '{}') AS actors, coalesce(array_agg(DISTINCT run_id), '{}') AS "runIds"
       FROM changes WHERE sequence = ANY($1) AND ${inScope(scope, 'changes.urn')}`,
      [plainArray(sequences)],
    );
    return totals ?? { changes: 0, entities: 0, actors: [], runIds: [] };
  }
}
