import { EVERYTHING, type Hits } from '#core/search';
import type { SqlSession } from '../search/session.js';
import { sql, type Sql } from '../search/sql.js';

const NEARBY = 4;

/** The assets that a question may be answered with. Each has a position, by which arrays hold what is known of it. */
export class Positions {
  /** Rising. */
  private readonly ids: Float64Array;
  private lastFound = 0;

  constructor(
    private readonly session: SqlSession,
    readonly hits: Hits,
  ) {
    this.ids = Float64Array.from(idsOf(session, session.select(sql`d.id AS id`, hits))).sort();
  }

  get size(): number {
    return this.ids.length;
  }

  /** -1 for a document that is not among them. The index lists ids rising, so it looks just past the last one first. */
  positionOf(id: number): number {
    const { ids, lastFound } = this;
    let low = (ids[lastFound] ?? Infinity) <= id ? lastFound : 0;
    let high = (ids[low + NEARBY] ?? -Infinity) >= id ? low + NEARBY : ids.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((ids[middle] ?? 0) < id) low = middle + 1;
      else high = middle;
    }
    this.lastFound = low;
    return ids[low] === id ? low : -1;
  }

  /** Up to `count` with the highest scores above 0. Of those that tie for the last places, the shortest names win. */
  best(scores: Float64Array, count: number): Hits {
    const last = scores.toSorted().at(-count) ?? 0;
    const above = [...this.ids.filter((_, at) => (scores[at] ?? 0) > last)];
    const tied = last > 0 ? [...this.ids.filter((_, at) => scores[at] === last)] : [];
    const chosen = this.session.column<number>(
      sql`${this.session.select(sql`d.id`, this.only(tied))}
        ORDER BY d.weight DESC, length(d.name_terms), d.urn LIMIT ${count - above.length}`,
    );
    return this.only([...above, ...chosen]);
  }

  only(ids: readonly number[]): Hits {
    return { merged: this.hits.merged, match: EVERYTHING, conditions: [{ kind: 'found', ids: JSON.stringify(ids) }] };
  }
}

/** The column `id` of a query. One JSON array crosses into JavaScript several times faster than its rows would. */
export function idsOf(session: SqlSession, query: Sql): number[] {
  return JSON.parse(session.column<string>(sql`SELECT json_group_array(id) FROM (${query})`)[0] ?? '[]') as number[];
}
