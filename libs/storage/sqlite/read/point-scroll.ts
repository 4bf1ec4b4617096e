import type { Database } from 'better-sqlite3';
import type { ReadScope } from '#core/access';
import type { PointScroll } from '#core/catalog';
import { pointIdBounds, type StoredAspect } from '#core/events';
import { interruptible } from '../interrupt.js';
import { STORED_COLUMNS } from '../stored-columns.js';
import { decodeCursor, pageOf } from './scroll-cursor.js';
import { readable, scopeParameter } from './visibility.js';

const POINTS = `
  FROM points v CROSS JOIN nodes n ON n.id = v.node
  WHERE v.aspect = @aspectName AND v.point_id >= @from AND ${interruptible('v.rowid')}
    AND n.type = @entityType AND ${readable('n')}`;

export function scrollPoints(
  db: Database,
  { entityType, aspectName, range = {}, limit, cursor }: PointScroll,
  scope: ReadScope,
): { total: number; points: StoredAspect[]; cursor?: string } {
  const bounds = pointIdBounds(range);
  const [pointId, urn] = cursor === undefined ? [bounds.before, ''] : decodeCursor(cursor, 2);
  const parameters = { ...bounds, scope: scopeParameter(db, scope), entityType, aspectName };
  const total = db
    .prepare<[object], number>(`SELECT count(*) ${POINTS} AND v.point_id < @before`)
    .pluck()
    .get(parameters);
  const found = db
    .prepare<[object], StoredAspect>(
      `SELECT ${STORED_COLUMNS} ${POINTS} AND v.point_id <= min(@pointId, @before) AND (v.point_id, n.urn) < (@pointId, @urn)
       ORDER BY v.point_id DESC, n.urn DESC LIMIT @limit`,
    )
    .all({ ...parameters, pointId, urn, limit: BigInt(limit + 1) });
  const { rows, ...next } = pageOf(found, limit, (point) => [point.pointId, point.urn]);
  return { total: total ?? 0, points: rows, ...next };
}
