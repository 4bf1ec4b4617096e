import type { Database } from 'better-sqlite3';
import type { ReadScope } from '#core/access';
import type { PointPage } from '#core/catalog';
import type { StoredAspect } from '#core/events';
import { STORED_COLUMNS } from '../stored-columns.js';
import { among, readable, registerReadScopes, scopeParameter } from './visibility.js';

/** Lookups by key. They take microseconds, so they run on the caller's thread. */
export interface KeyReader {
  aspects(urns: readonly string[], aspectNames?: readonly string[]): StoredAspect[];
  logged(urns: readonly string[], aspectNames: readonly string[]): StoredAspect[];
  aspectsUnder(urnPrefix: string, aspectName: string, scope: ReadScope): StoredAspect[];
  points(page: PointPage): StoredAspect[];
}

export function keyReader(db: Database): KeyReader {
  registerReadScopes(db);
  const from = (table: string, condition: string) =>
    db.prepare<[object], StoredAspect>(
      `SELECT ${STORED_COLUMNS} FROM nodes n CROSS JOIN ${table} v ON v.node = n.id WHERE ${condition}`,
    );
  const named = `n.urn IN (SELECT value FROM json_each(@urns)) AND ${among('v.aspect', '@names')}`;
  const [aspects, logged] = [from('aspects', named), from('aspects', `${named} AND NOT v.derived`)];
  const under = from(
    'aspects',
    `n.urn >= @urnPrefix AND n.urn < @urnPrefix || x'ff' AND v.aspect = @aspectName AND ${readable('n')}`,
  );
  const points = from(
    'points',
    `n.urn = @urn AND v.aspect = @aspectName AND v.point_id >= @from AND v.point_id < @before
     ORDER BY v.point_id DESC LIMIT @limit`,
  );
  return {
    aspects: (urns, names) => aspects.all({ urns: JSON.stringify(urns), names: names ? JSON.stringify(names) : null }),
    logged: (urns, names) => logged.all({ urns: JSON.stringify(urns), names: JSON.stringify(names) }),
    aspectsUnder: (urnPrefix, aspectName, scope) =>
      under.all({ urnPrefix, aspectName, scope: scopeParameter(db, scope) }),
    points: (page) => points.all({ ...page, limit: BigInt(Math.min(page.limit, Number.MAX_SAFE_INTEGER)) }),
  };
}
