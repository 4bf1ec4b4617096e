import type { ReadScope } from '#core/access';
import type { Slot } from '#core/events';
import { inScope } from './read-scope.js';
import { ITS_CHANGE } from './rows.js';
import { long, type Sql } from './sql.js';

/** What says who stated an aspect. It has the value of `status` only, and an empty text for any other that is not deleted. */
export type Authored = Pick<
  Slot,
  'urn' | 'aspectName' | 'sequence' | 'time' | 'actor' | 'runId' | 'systemMetadata' | 'sources' | 'value'
>;

const ofEntities = (scope: ReadScope): string => `
  SELECT a.urn, a.aspect_name AS "aspectName", c.sequence::float8, c.time::float8, c.actor, c.run_id AS "runId",
    c.system_metadata AS "systemMetadata", c.sources,
    CASE WHEN a.aspect_name = 'status' THEN c.value WHEN c.value IS NOT NULL THEN '' END AS value
  FROM (
    SELECT DISTINCT urn FROM aspects WHERE urn > $1 AND urn < $2 AND point_id = '' AND ${inScope(scope, 'aspects.urn')}
    ORDER BY urn LIMIT $3
  ) e CROSS JOIN LATERAL (SELECT * FROM aspects WHERE urn = e.urn AND point_id = '' OFFSET 0) a ${ITS_CHANGE}
  ORDER BY a.urn, a.aspect_name`;

/** Who stated the current values. */
export class CurrentAuthors {
  constructor(private readonly sql: Sql) {}

  /** The versioned aspects, deleted ones too, of the next `limit` entities of a type, in key order. */
  page(scope: ReadScope, entityType: string, after: string | undefined, limit: number): Promise<Authored[]> {
    const [first, end] = [`urn:li:${entityType}:`, `urn:li:${entityType};`];
    return this.sql.query(long(ofEntities(scope)), [after?.startsWith(first) ? after : first, end, limit]);
  }
}
