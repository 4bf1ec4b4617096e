import { randomUUID } from 'node:crypto';
import type { Gathering } from '#core/alerts';
import type { DeliveryState } from '#core/api';
import type { Sql } from './sql.js';

const KEPT = 50;

/** Of the subscription `s`: every matching change up to this sequence has been delivered. */
export const DELIVERED_THROUGH = `least(s.position, s.gathered_after,
  (SELECT min(first_sequence) - 1 FROM deliveries WHERE subscription = s.id AND state = 'waiting'))`;

/** A delivery names its changes and holds no value, so a purge or a lost grant still applies to it. */
export type DeliveryContent = Pick<Gathering, 'sequences' | 'alarms'>;

export interface NextDelivery {
  readonly id: string;
  readonly subscription: string;
  readonly attempts: number;
  readonly nextAttemptAt: number;
}

interface Made {
  readonly subscription: { readonly id: string; readonly revision: number };
  readonly content: DeliveryContent;
}

/** The queue of each subscription, and the last deliveries that left it. */
export class Deliveries {
  constructor(private readonly sql: Sql) {}

  async add(made: readonly Made[], now: number): Promise<void> {
    if (made.length === 0) return;
    const rows = made.map(({ subscription: { id, revision }, content: { sequences, alarms } }) => ({
      id: `msg_${randomUUID().replaceAll('-', '')}`,
      subscription: id,
      revision,
      first: sequences[0],
      last: sequences.at(-1),
      changes: sequences.length,
      content: JSON.stringify({ sequences, alarms }),
    }));
    await this.sql.query(
      `INSERT INTO deliveries
         (id, subscription, revision, first_sequence, last_sequence, changes, content, state, attempts, time, next_attempt_at)
       SELECT r.*, 'waiting', 0, $2, 0 FROM json_to_recordset($1)
         AS r(id text, subscription text, revision bigint, first bigint, last bigint, changes bigint, content text)`,
      [JSON.stringify(rows), now],
    );
  }

  /** The first in each queue. */
  next(): Promise<NextDelivery[]> {
    return this.sql.query(
      `SELECT d.* FROM subscriptions s, LATERAL (
         SELECT id, subscription, attempts::float8, next_attempt_at::float8 AS "nextAttemptAt" FROM deliveries
         WHERE subscription = s.id AND state = 'waiting' ORDER BY revision, first_sequence LIMIT 1
       ) d`,
    );
  }

  /** Nothing once it has left the queue. */
  async contentOf(id: string): Promise<DeliveryContent | undefined> {
    const [row] = await this.sql.query<{ content: string }>(
      `SELECT content FROM deliveries WHERE id = $1 AND state = 'waiting'`,
      [id],
    );
    return row && (JSON.parse(row.content) as DeliveryContent);
  }

  async finish({ id, subscription }: NextDelivery, state: 'delivered' | 'skipped', now: number): Promise<void> {
    await this.sql.query(
      `WITH old AS (
         DELETE FROM deliveries WHERE id IN (
           SELECT id FROM deliveries WHERE subscription = $2 AND state = $3 ORDER BY revision DESC, first_sequence DESC OFFSET ${KEPT})
       )
       UPDATE deliveries SET state = $3, content = NULL, attempts = attempts + 1, time = $4 WHERE id = $1 AND state = 'waiting'`,
      [id, subscription, state, now],
    );
  }

  async postpone(id: string, error: string, now: number, nextAttemptAt: number): Promise<void> {
    await this.sql.query(
      `UPDATE deliveries SET attempts = attempts + 1, error = $2, time = $3, next_attempt_at = $4 WHERE id = $1 AND state = 'waiting'`,
      [id, error, now, nextAttemptAt],
    );
  }

  /** The next to be sent and the last that were, newest first. */
  async recent(subscription: string): Promise<DeliveryState[]> {
    const rows = await this.sql.query<{ json: string }>(
      `SELECT json_strip_nulls(json_build_object(
         'id', id, 'firstSequence', first_sequence, 'sequence', last_sequence, 'changes', changes, 'state', state,
         'attempts', attempts, 'time', time, 'error', error,
         'nextAttemptAt', CASE WHEN state = 'waiting' THEN nullif(next_attempt_at, 0) END))::text AS json
       FROM (
         (SELECT * FROM deliveries WHERE subscription = $1 AND state = 'waiting' ORDER BY revision, first_sequence LIMIT ${KEPT})
         UNION ALL
         (SELECT * FROM deliveries WHERE subscription = $1 AND state <> 'waiting' ORDER BY revision DESC, first_sequence DESC LIMIT ${KEPT})
       ) d ORDER BY revision DESC, first_sequence DESC`,
      [subscription],
    );
    return rows.map(({ json }) => JSON.parse(json) as DeliveryState);
  }
}
