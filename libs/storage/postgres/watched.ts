import { groupBy } from '#base/multimap';
import type { Sql } from './sql.js';

/** How a subscription's choice of assets has changed. */
export interface Membership {
  readonly subscription: string;
  readonly joined: readonly string[];
  readonly left: readonly string[];
}

/**
 * The assets that each subscription's filter chose when the index was last asked. The index knows only the present, so this
 * is how a subscription hears of the change that deletes an asset, or makes it stop matching.
 */
export class Watched {
  constructor(private readonly sql: Sql) {}

  /** By subscription, those of the URNs that it watches. */
  async among(urns: readonly string[], subscriptions: readonly string[]): Promise<Map<string, Set<string>>> {
    const rows = await this.sql.query<{ subscription: string; urn: string }>(
      `SELECT w.subscription, w.urn FROM json_array_elements_text($1) asked
       CROSS JOIN LATERAL (SELECT * FROM watched WHERE urn = asked.value COLLATE "C" OFFSET 0) w WHERE w.subscription = ANY($2)`,
      [JSON.stringify(urns), subscriptions],
    );
    const bySubscription = groupBy(rows, ({ subscription }) => subscription);
    return new Map([...bySubscription].map(([id, own]) => [id, new Set(own.map(({ urn }) => urn))]));
  }

  /** The index may be ahead of `matchedThrough`, so an asset that has left stays until matching reaches the present head. */
  async update(memberships: readonly Membership[], matchedThrough: number): Promise<void> {
    if (memberships.length === 0) return;
    await this.sql.query(
      `WITH m AS (SELECT * FROM json_to_recordset($1) AS m(subscription text, joined json, "left" json)),
       joined AS (
         INSERT INTO watched AS w (urn, subscription) SELECT value, subscription FROM m, json_array_elements_text(joined)
         ON CONFLICT (urn, subscription) DO UPDATE SET left_at = NULL WHERE w.left_at IS NOT NULL
       )
       UPDATE watched w SET left_at = (SELECT sequence FROM log_head) FROM m, json_array_elements_text(m."left")
       WHERE w.urn = value AND w.subscription = m.subscription AND w.left_at IS NULL`,
      [JSON.stringify(memberships)],
    );
    await this.sql.query('DELETE FROM watched WHERE subscription = ANY($1) AND left_at <= $2', [
      memberships.map(({ subscription }) => subscription),
      matchedThrough,
    ]);
  }
}
