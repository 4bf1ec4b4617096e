import { columnUrnBounds } from '#base/urn';
import type { ReadScope } from '#core/access';
import { AspectSource, type PointPage } from '#core/catalog';
import type { AspectKey, KeysToLoad, Slot, StoredAspect } from '#core/events';
import { inScope } from './read-scope.js';
import { ITS_CHANGE, keyArrays, KEYS, SLOT, SLOT_CONTENT, STORED_ASPECT } from './rows.js';
import { long, type Sql } from './sql.js';

const CURRENT = `SELECT ${STORED_ASPECT} FROM aspects a ${ITS_CHANGE} WHERE c.value IS NOT NULL`;

const CHANGE_OF_KEY = `CROSS JOIN LATERAL (
    SELECT sequence FROM aspects WHERE urn = k.urn AND aspect_name = k.aspect_name AND point_id = k.point_id LIMIT 1
  ) a ${ITS_CHANGE}`;

const SLOTS_BY_KEY = `SELECT ${SLOT} FROM ${KEYS} ${CHANGE_OF_KEY}`;

/** Nearly every commit runs this, so a row names its key by its place among those asked for. */
const SLOTS_BY_PLACE = `
  SELECT k.place::int, ${SLOT_CONTENT}
  FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY k(urn, aspect_name, point_id, place) ${CHANGE_OF_KEY}`;

/** The live points of an entity from one id to before another, of one aspect or of all. */
export interface PointSpan {
  readonly urn: string;
  readonly aspectName?: string;
  readonly from: string;
  readonly before: string;
}

/** How many points, deleted ones included, one statement looks at. The embedded database serves nobody else meanwhile. */
const POINT_PAGE = 1000;

const POINTS_IN_SPAN = `
  SELECT a.urn, a.aspect_name AS "aspectName", a.point_id AS "pointId", c.value IS NOT NULL AS live FROM (
    SELECT * FROM aspects WHERE urn = $1 AND ($2::text IS NULL OR aspect_name = $2) AND point_id >= $3 AND point_id < $4
      AND (urn, aspect_name, point_id) > ($1, $5, $6) ORDER BY urn, aspect_name, point_id LIMIT ${POINT_PAGE}
  ) a ${ITS_CHANGE} ORDER BY a.aspect_name, a.point_id`;

const POINTS_SINCE_SCANS = `
  SELECT ${SLOT} FROM unnest($6::text[], $7::bigint[]) s(urn, through)
  CROSS JOIN LATERAL (SELECT * FROM changes WHERE sequence > s.through OFFSET 0) c
  CROSS JOIN LATERAL (
    SELECT sequence FROM aspects WHERE urn = c.urn AND aspect_name = c.aspect_name AND point_id = c.point_id LIMIT 1
  ) a WHERE c.urn = s.urn AND c.point_id <> '' AND c.value IS NOT NULL AND a.sequence = c.sequence`;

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
      `${CURRENT} AND a.urn >= $1 AND a.urn < $1 || chr(1114111) AND a.aspect_name = $2 AND a.point_id = '' AND ${inScope(scope, 'a.urn')}`,
      [urnPrefix, aspectName],
    );
  }

  /** When the entities after a URN had an aspect last written, in order. The time is null where it has been deleted. */
  writeTimes(urnPrefix: string, aspectName: string, after: string): Promise<{ urn: string; time: number | null }[]> {
    return this.sql.query(
      long(`SELECT a.urn, CASE WHEN c.value IS NOT NULL THEN c.time::float8 END AS time FROM (
         SELECT * FROM aspects WHERE urn > $3 AND urn < $1 || chr(1114111) AND aspect_name = $2 AND point_id = ''
         ORDER BY urn LIMIT ${POINT_PAGE}
       ) a ${ITS_CHANGE} ORDER BY a.urn`),
      [urnPrefix, aspectName, after],
    );
  }

  /** The entities in scope that have the aspect, or a point of it. */
  async count(aspectName: string, urnLike: string, scope: ReadScope): Promise<number> {
    const [row] = await this.sql.query<{ count: number }>(
      `SELECT count(DISTINCT a.urn)::int AS count FROM aspects a ${ITS_CHANGE}
       WHERE c.value IS NOT NULL AND a.aspect_name = $1 AND a.urn LIKE $2 AND ${inScope(scope, 'a.urn')}`,
      [aspectName, urnLike],
    );
    return row?.count ?? 0;
  }

  points({ urn, aspectName, from, before, limit }: PointPage): Promise<StoredAspect[]> {
    return this.sql.query(
      `${CURRENT} AND a.urn = $1 AND a.aspect_name = $2 AND a.point_id >= $3 AND a.point_id < $4 ORDER BY a.point_id DESC LIMIT $5`,
      [urn, aspectName, from, before, limit],
    );
  }

  async countPoints(span: PointSpan): Promise<number> {
    let count = 0;
    for await (const page of this.pointKeys(span)) count += page.length;
    return count;
  }

  /** In key order, without their values. A page holds those that are live among `POINT_PAGE`, so it may be empty. */
  async *pointKeys({ urn, aspectName, from, before }: PointSpan): AsyncGenerator<AspectKey[]> {
    let after: AspectKey | undefined = { urn, aspectName: aspectName ?? '', pointId: '' };
    while (after) {
      const parameters: unknown[] = [urn, aspectName, from, before, after.aspectName, after.pointId];
      const page = await this.sql.query<AspectKey & { live: boolean }>(long(POINTS_IN_SPAN), parameters);
      yield page.flatMap(({ live, ...key }) => (live ? key : []));
      after = page[POINT_PAGE - 1];
    }
  }

  /** Every current value, points too, in key order and a few at a time. */
  async *all(scope: ReadScope = null, pageSize = 200): AsyncGenerator<StoredAspect[]> {
    let after: AspectKey | undefined = { urn: '', aspectName: '', pointId: '' };
    while (after) {
      const page: StoredAspect[] = await this.sql.query(
        `${CURRENT} AND (a.urn, a.aspect_name, a.point_id) > ($1, $2, $3) AND ${inScope(scope, 'a.urn')}
         ORDER BY a.urn, a.aspect_name, a.point_id LIMIT $4`,
        [after.urn, after.aspectName, after.pointId, pageSize],
      );
      yield page;
      after = page[pageSize - 1];
    }
  }

  /** As `slots`, but as if the entities had no points. */
  slotsWithoutPoints({ keys, entities }: KeysToLoad): Promise<Slot[]> {
    return this.sql.query(
      `${SLOTS_BY_KEY} UNION ALL SELECT ${SLOT} FROM aspects a ${ITS_CHANGE} WHERE a.urn = ANY($4) AND a.point_id = ''
       UNION ALL ${slotsOfColumns('$5', '$6')}`,
      [...keyArrays(keys), entities, ...columnBounds(entities)],
    );
  }

  /** Each slot that exists for the keys, tombstones too, and each of the entities but their deleted points. `prepared` is for a transaction that has forbidden table scans. */
  async slots({ keys, entities, scans = [] }: KeysToLoad, plan?: 'prepared'): Promise<Slot[]> {
    const whole = new Set(entities);
    const single = keys.filter(({ urn, pointId }) => pointId !== '' || !whole.has(urn));
    if (whole.size === 0) return this.slotsOfKeys(single, plan);
    const scanned = new Set(scans.map(({ urn }) => urn));
    return this.sql.query(
      `${SLOTS_BY_KEY} UNION ALL SELECT ${SLOT} FROM aspects a ${ITS_CHANGE} WHERE a.urn = ANY($4) AND a.point_id = ''
       UNION ALL SELECT ${SLOT} FROM aspects a ${ITS_CHANGE} WHERE a.urn = ANY($5) AND a.point_id <> '' AND c.value IS NOT NULL
       UNION ALL ${POINTS_SINCE_SCANS} UNION ALL ${slotsOfColumns('$8', '$9')}`,
      [
        ...keyArrays([...single, ...scans.flatMap(({ points }) => points)]),
        entities,
        entities.filter((urn) => !scanned.has(urn)),
        scans.map(({ urn }) => urn),
        scans.map(({ through }) => through),
        ...columnBounds(entities),
      ],
    );
  }

  private async slotsOfKeys(keys: readonly AspectKey[], plan?: 'prepared'): Promise<Slot[]> {
    const rows = await this.sql.query<Omit<Slot, keyof AspectKey> & { place: number }>(
      plan ? { name: 'cadastre_slots', text: SLOTS_BY_PLACE } : SLOTS_BY_PLACE,
      keyArrays(keys),
    );
    return rows.map(({ place, sequence, version, time, value, actor, systemMetadata, runId, sources }) => {
      const { urn, aspectName, pointId } = keys[place - 1] as AspectKey;
      return { urn, aspectName, pointId, sequence, version, time, value, actor, systemMetadata, runId, sources };
    });
  }
}

/** `OFFSET 0` keeps the planner to one range of the index for each entity. */
function slotsOfColumns(from: string, before: string): string {
  return `SELECT ${SLOT} FROM unnest(${from}::text[], ${before}::text[]) AS span (low, high)
    CROSS JOIN LATERAL (SELECT sequence FROM aspects WHERE urn >= span.low AND urn < span.high OFFSET 0) a ${ITS_CHANGE}`;
}

function columnBounds(entities: readonly string[]): [from: string[], before: string[]] {
  const bounds = entities.map(columnUrnBounds);
  return [bounds.map(({ from }) => from), bounds.map(({ before }) => before)];
}
