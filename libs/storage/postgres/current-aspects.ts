import type { ReadScope } from '#core/access';
import { AspectSource, type PointPage } from '#core/catalog';
import type { AspectKey, KeysToLoad, Slot, StoredAspect } from '#core/events';
import { scopePattern } from './read-scope.js';
import { ITS_CHANGE, keyArrays, KEYS, SLOT, STORED_ASPECT } from './rows.js';
import { long, type Sql } from './sql.js';

const CURRENT = `SELECT ${STORED_ASPECT} FROM aspects a ${ITS_CHANGE} WHERE c.value IS NOT NULL`;

const SLOTS_BY_KEY = `
  SELECT ${SLOT} FROM ${KEYS}
  CROSS JOIN LATERAL (
    SELECT sequence FROM aspects WHERE urn = k.urn AND aspect_name = k.aspect_name AND point_id = k.point_id LIMIT 1
  ) a ${ITS_CHANGE}`;

/** The live points of an entity from one id to before another, of one aspect or of all. */
export interface PointSpan {
  readonly urn: string;
  readonly aspectName?: string;
  readonly from: string;
  readonly before: string;
}

const POINTS_IN_SPAN = `
  FROM aspects a ${ITS_CHANGE} WHERE a.urn = $1 AND ($2::text IS NULL OR a.aspect_name = $2)
    AND a.point_id >= $3 AND a.point_id < $4 AND c.value IS NOT NULL`;

/** The present state, read from Postgres. */
export class CurrentAspects extends AspectSource {
  constructor(private readonly sql: Sql) {
    super();
  }

  aspects(urns: readonly string[], aspectNames?: readonly string[]): Promise<StoredAspect[]> {
    const named = aspectNames ? 'AND a.aspect_name = ANY($2)' : '';
    return this.sql.query(
      `${CURRENT} AND a.urn = ANY($1) AND a.point_id = '' ${named}`,
      aspectNames ? [urns, aspectNames] : [urns],
    );
  }

  aspectsUnder(urnPrefix: string, aspectName: string, scope: ReadScope): Promise<StoredAspect[]> {
    return this.sql.query(
      `${CURRENT} AND a.urn >= $1 AND a.urn < $1 || chr(1114111) AND a.aspect_name = $2 AND a.point_id = '' AND ($3::text IS NULL OR a.urn ~ $3)`,
      [urnPrefix, aspectName, scopePattern(scope)],
    );
  }

  /** The entities in scope that have the aspect, or a point of it. */
  async count(aspectName: string, urnLike: string, scope: ReadScope): Promise<number> {
    const [row] = await this.sql.query<{ count: number }>(
      `SELECT count(DISTINCT a.urn)::int AS count FROM aspects a ${ITS_CHANGE}
       WHERE c.value IS NOT NULL AND a.aspect_name = $1 AND a.urn LIKE $2 AND ($3::text IS NULL OR a.urn ~ $3)`,
      [aspectName, urnLike, scopePattern(scope)],
    );
    return row?.count ?? 0;
  }

  points({ urn, aspectName, from, before, limit }: PointPage): Promise<StoredAspect[]> {
    return this.sql.query(
      `${CURRENT} AND a.urn = $1 AND a.aspect_name = $2 AND a.point_id >= $3 AND a.point_id < $4 ORDER BY a.point_id DESC LIMIT $5`,
      [urn, aspectName, from, before, limit],
    );
  }

  async countPoints({ urn, aspectName, from, before }: PointSpan): Promise<number> {
    const statement = long(`SELECT count(*)::int AS count ${POINTS_IN_SPAN}`);
    return (await this.sql.query<{ count: number }>(statement, [urn, aspectName, from, before]))[0]?.count ?? 0;
  }

  /** In key order, without their values. */
  pointKeys({ urn, aspectName, from, before }: PointSpan, limit: number, after?: AspectKey): Promise<AspectKey[]> {
    return this.sql.query(
      long(`SELECT a.urn, a.aspect_name AS "aspectName", a.point_id AS "pointId" ${POINTS_IN_SPAN}
        AND (a.urn, a.aspect_name, a.point_id) > ($1, $5, $6) ORDER BY a.urn, a.aspect_name, a.point_id LIMIT $7`),
      [urn, aspectName, from, before, after?.aspectName ?? '', after?.pointId ?? '', limit],
    );
  }

  /** Every current value, points too, in key order and a few at a time. */
  async *all(scope: ReadScope = null, pageSize = 200): AsyncGenerator<StoredAspect[]> {
    let after: AspectKey | undefined = { urn: '', aspectName: '', pointId: '' };
    while (after) {
      const page: StoredAspect[] = await this.sql.query(
        `${CURRENT} AND (a.urn, a.aspect_name, a.point_id) > ($1, $2, $3) AND ($4::text IS NULL OR a.urn ~ $4)
         ORDER BY a.urn, a.aspect_name, a.point_id LIMIT $5`,
        [after.urn, after.aspectName, after.pointId, scopePattern(scope), pageSize],
      );
      yield page;
      after = page[pageSize - 1];
    }
  }

  /** As `slots`, but as if the entities had no points. */
  slotsWithoutPoints({ keys, entities }: KeysToLoad): Promise<Slot[]> {
    return this.sql.query(
      `${SLOTS_BY_KEY} UNION ALL SELECT ${SLOT} FROM aspects a ${ITS_CHANGE} WHERE a.urn = ANY($4) AND a.point_id = ''`,
      [...keyArrays(keys), entities],
    );
  }

  /** Each slot that exists for the keys, tombstones too, and each of the entities but their deleted points. `prepared` is for a transaction that has forbidden table scans. */
  async slots({ keys, entities }: KeysToLoad, plan?: 'prepared'): Promise<Slot[]> {
    const whole = new Set(entities);
    const parameters = keyArrays(keys.filter(({ urn, pointId }) => pointId !== '' || !whole.has(urn)));
    if (whole.size === 0)
      return this.sql.query(plan ? { name: 'cadastre_slots', text: SLOTS_BY_KEY } : SLOTS_BY_KEY, parameters);
    return this.sql.query(
      `${SLOTS_BY_KEY} UNION ALL SELECT ${SLOT} FROM aspects a ${ITS_CHANGE} WHERE a.urn = ANY($4) AND a.point_id = ''
       UNION ALL SELECT ${SLOT} FROM aspects a ${ITS_CHANGE} WHERE a.urn = ANY($4) AND a.point_id <> '' AND c.value IS NOT NULL`,
      [...parameters, entities],
    );
  }
}
