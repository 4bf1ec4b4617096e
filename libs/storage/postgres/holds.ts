import type { Holder } from '#core/api';
import { DELIVERED_THROUGH } from './deliveries.js';
import type { Sql } from './sql.js';

/** What a subscription's cursor counts. */
export type Feed = 'changes' | 'rejections';

const PUT = `ON CONFLICT (name) DO UPDATE SET position = excluded.position, owner = excluded.owner,`;

/** A trim drops the rejections that are older than the change at its horizon. */
const LIVE = `
  SELECT name, sequence::float8 FROM (
    SELECT h.owner AS name, CASE split_part(h.name, ':', 2)
      WHEN 'reader' THEN h.position
      WHEN 'changes' THEN coalesce(r.position, 0)
      ELSE (SELECT coalesce((SELECT sequence FROM changes WHERE time <= unsent.time ORDER BY time DESC, sequence DESC LIMIT 1), 0)
            FROM (SELECT time FROM rejections WHERE id > coalesce(r.position, 0) ORDER BY id LIMIT 1) unsent)
    END AS sequence
    FROM relays h LEFT JOIN relays r ON r.name = h.owner
    WHERE starts_with(h.name, 'hold:') AND h.leased_until > now()
    UNION ALL SELECT 'webhook ' || s.name, ${DELIVERED_THROUGH} FROM subscriptions s
  ) held WHERE sequence < $1 ORDER BY 2, 1`;

/**
 * Who still needs the log, so that a trim by any coordinator stops there. A hold is a row of `relays` named `hold:…`, whose
 * `owner` is the name that people see. It ends by itself unless it is renewed. A webhook holds the log until it is removed.
 */
export class Holds {
  constructor(private readonly sql: Sql) {}

  /** Holds the log at a subscription's cursor, whichever coordinator moves it, and at 0 until one does. */
  async forSubscription(feed: Feed, name: string, timeoutMs: number): Promise<void> {
    await this.sql.query(
      `INSERT INTO relays AS r (name, position, owner, leased_until) VALUES ($1, 0, $2, now() + $3 * interval '1 ms')
       ${PUT} leased_until = greatest(r.leased_until, excluded.leased_until)`,
      [`hold:${feed}:${name}`, name, timeoutMs],
    );
  }

  /** Waits for the lock on the head, so that a trim either sees the hold or has committed before this returns. */
  async forReader(id: string, name: string, sequence: number, timeoutMs: number): Promise<void> {
    await this.sql.query(
      `INSERT INTO relays (name, position, owner, leased_until)
       SELECT $1, $2, $3, now() + $4 * interval '1 ms' FROM (SELECT FROM log_head FOR SHARE) head
       ${PUT} leased_until = excluded.leased_until`,
      [`hold:reader:${id}`, sequence, name, timeoutMs],
    );
  }

  async releaseReader(id: string): Promise<void> {
    await this.sql.query('DELETE FROM relays WHERE name = $1', [`hold:reader:${id}`]);
  }

  /** Those that a trim through a sequence would pass, the slowest first. */
  before(sequence: number): Promise<Holder[]> {
    return this.sql.query(LIVE, [sequence]);
  }

  async dropExpired(): Promise<void> {
    await this.sql.query(`DELETE FROM relays WHERE starts_with(name, 'hold:') AND leased_until < now()`);
  }
}
