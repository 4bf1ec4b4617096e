import { randomUUID } from 'node:crypto';
import type { LastingIdentity } from '#core/access';
import type { Gathering } from '#core/alerts';
import type { SubscriptionFilter } from '#core/api';
import type { Receiver } from '#core/catalog';
import type { Cursor } from '#core/events';
import type { Database } from './database.js';
import { Deliveries, DELIVERED_THROUGH } from './deliveries.js';
import type { Sql } from './sql.js';
import { Watched, type Membership } from './watched.js';

export interface StoredSubscription extends Receiver {
  readonly id: string;
  readonly name: string;
  readonly filter: SubscriptionFilter;
  readonly creator: string;
  /** Absent if it was made on a server without access control. */
  readonly identity?: LastingIdentity;
  readonly createdAt: number;
  /** Counts the writes of `position` and `gathering`. */
  readonly revision: number;
  /** The log has been matched up to here. */
  readonly position: number;
  readonly gathering?: Gathering;
  /** Why matching stands still. */
  readonly problem?: string;
  readonly lostThrough?: number;
}

export interface SubscriptionProgress {
  readonly id: string;
  readonly name: string;
  readonly deliveredThrough: number;
  readonly waiting: number;
  readonly error: string | null;
  readonly lastDeliveredAt: number | null;
}

/** What matching a stretch of the log made of one subscription. */
export interface Advance {
  readonly subscription: StoredSubscription;
  readonly complete: readonly Gathering[];
  readonly open?: Gathering;
  readonly membership?: Membership;
}

type Made = Omit<StoredSubscription, 'id' | 'revision'>;

/** As one JSON text, so that a null comes back as an absent field. */
const SUBSCRIPTION = `json_strip_nulls(json_build_object(
  'id', id, 'name', name, 'url', url, 'secret', secret, 'format', format, 'filter', filter::json, 'creator', creator,
  'identity', identity::json, 'createdAt', created_at, 'revision', revision, 'position', position,
  'gathering', gathering::json, 'problem', problem, 'lostThrough', lost_through))::text AS json`;

/** Subscriptions are not in the log, since they hold secrets. It checks no permission. */
export class SubscriptionStore {
  constructor(private readonly database: Database) {}

  all(): Promise<StoredSubscription[]> {
    return this.where('true ORDER BY name');
  }

  async named(name: string): Promise<StoredSubscription | undefined> {
    return (await this.where('name = $1', [name]))[0];
  }

  async withId(id: string): Promise<StoredSubscription | undefined> {
    return (await this.where('id = $1', [id]))[0];
  }

  progress(): Promise<SubscriptionProgress[]> {
    return this.database.query(
      `SELECT s.id, s.name, ${DELIVERED_THROUGH}::float8 AS "deliveredThrough", d.*
       FROM subscriptions s, LATERAL (
         SELECT count(*) FILTER (WHERE state = 'waiting')::int AS waiting,
           min(error) FILTER (WHERE state = 'waiting') AS error,
           max(time) FILTER (WHERE state = 'delivered')::float8 AS "lastDeliveredAt"
         FROM deliveries WHERE subscription = s.id
       ) d`,
    );
  }

  /** False if the name is taken. */
  create(made: Made, watched: readonly string[]): Promise<boolean> {
    const { name, url, secret, format, filter, creator, identity, createdAt, position } = made;
    const id = randomUUID();
    return this.database.transaction(async (sql) => {
      if ((await sql.query('SELECT FROM subscriptions WHERE name = $1', [name])).length > 0) return false;
      const added = await sql.query(
        `INSERT INTO subscriptions (id, name, url, secret, format, filter, creator, identity, created_at, revision, position)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 0, $10) ON CONFLICT DO NOTHING RETURNING 1`,
        [id, name, url, secret, format, textOf(filter), creator, textOf(identity), createdAt, position],
      );
      if (added.length > 0) await new Watched(sql).update([{ subscription: id, joined: watched, left: [] }], position);
      return added.length > 0;
    });
  }

  async remove(id: string): Promise<void> {
    await this.database.transaction(async (sql) => {
      await sql.query('SELECT FROM subscriptions WHERE id = $1 FOR UPDATE', [id]);
      sql.send('DELETE FROM subscriptions WHERE id = $1', [id]);
      sql.send('DELETE FROM deliveries WHERE subscription = $1', [id]);
      sql.send('DELETE FROM watched WHERE subscription = $1', [id]);
    });
  }

  /** Drops what is waiting. False if a trim has passed the position. */
  moveTo(id: string, position: number): Promise<boolean> {
    return this.database.transaction(async (sql) => {
      if ((await trimmedThrough(sql)) > position) return false;
      sql.send(
        `UPDATE subscriptions SET revision = revision + 1, position = $2, gathering = NULL, gathered_after = NULL,
           problem = NULL, lost_through = NULL
         WHERE id = $1`,
        [id, position],
      );
      sql.send(`DELETE FROM deliveries WHERE subscription = $1 AND state = 'waiting'`, [id]);
      return true;
    });
  }

  /**
   * Moves each subscription to `through`, together with the deliveries that it gained. One that has been moved or removed
   * since it was read is left alone, and so are all if the log no longer has `through`, as after a restore.
   */
  async advance(advances: readonly Advance[], through: Cursor, now: number): Promise<void> {
    const rows = advances.map(({ subscription: { id, revision }, open }) => ({
      id,
      revision,
      gathering: textOf(open),
      gathered_after: open && (open.sequences[0] ?? 0) - 1,
    }));
    await this.database.transaction(async (sql) => {
      const locked = await sql.query<{ id: string }>(
        `SELECT id FROM subscriptions s JOIN json_to_recordset($1) AS r(id text, revision bigint) USING (id)
         WHERE s.revision = r.revision AND coalesce(
           (SELECT c.id = $3 OR $3 = '' FROM changes c WHERE c.sequence = $2), $2 <= (SELECT trimmed_through FROM log_head))
         ORDER BY id FOR UPDATE OF s`,
        [JSON.stringify(rows.map(({ id, revision }) => ({ id, revision }))), through.sequence, through.id],
      );
      const ids = new Set(locked.map(({ id }) => id));
      const current = advances.filter(({ subscription }) => ids.has(subscription.id));
      sql.send(
        `UPDATE subscriptions s SET revision = s.revision + 1, position = $2, gathering = r.gathering,
           gathered_after = r.gathered_after, problem = NULL
         FROM json_to_recordset($1) AS r(id text, gathering text, gathered_after bigint) WHERE s.id = r.id`,
        [JSON.stringify(rows.filter(({ id }) => ids.has(id))), through.sequence],
      );
      const made = current.flatMap(({ subscription, complete }) =>
        complete.map((content) => ({ subscription, content })),
      );
      const memberships = current.flatMap(({ membership }) => membership ?? []);
      await Promise.all([new Deliveries(sql).add(made, now), new Watched(sql).update(memberships, through.sequence)]);
    });
  }

  async noteProblem(ids: readonly string[], problem: string): Promise<void> {
    await this.database.query('UPDATE subscriptions SET problem = $2 WHERE id = ANY($1)', [ids, problem]);
  }

  async noteLoss(id: string, through: number): Promise<void> {
    await this.database.query('UPDATE subscriptions SET lost_through = $2 WHERE id = $1', [id, through]);
  }

  /** For the subscriptions that this person made through the same issuer. */
  async renewIdentity(creator: string, identity: LastingIdentity): Promise<void> {
    await this.database.query(
      `UPDATE subscriptions SET identity = $2 WHERE creator = $1 AND identity::json #>> '{oidc,issuer}' = $3`,
      [creator, textOf(identity), identity.oidc?.issuer],
    );
  }

  /** Those of the runs that have logged something after a sequence, or since a time. */
  async busyRuns(runIds: readonly string[], after: number, since: number): Promise<Set<string>> {
    if (runIds.length === 0) return new Set();
    const rows = await this.database.query<{ id: string }>(
      'SELECT run_id AS id FROM runs WHERE run_id = ANY($1) AND (last_sequence > $2 OR ended_at > $3)',
      [runIds, after, since],
    );
    return new Set(rows.map(({ id }) => id));
  }

  private async where(condition: string, parameters?: readonly unknown[]): Promise<StoredSubscription[]> {
    const rows = await this.database.query<{ json: string }>(
      `SELECT ${SUBSCRIPTION} FROM subscriptions WHERE ${condition}`,
      parameters,
    );
    return rows.map(({ json }) => JSON.parse(json) as StoredSubscription);
  }
}

/** Waits for the lock on the head, so that a trim either sees what this transaction writes or has committed. */
async function trimmedThrough(sql: Sql): Promise<number> {
  const [head] = await sql.query<{ at: number }>('SELECT trimmed_through::float8 AS at FROM log_head FOR SHARE');
  return head?.at ?? 0;
}

/** Postgres reads this as JSON, which may not hold half a surrogate pair. */
function textOf(value: object | undefined): string | undefined {
  const wellFormed = (_key: string, each: unknown): unknown => (typeof each === 'string' ? each.toWellFormed() : each);
  return value && JSON.stringify(value, 'sequences' in value ? undefined : wellFormed);
}
