import { requireOperation } from '#core/access';
import type { Maintenance } from '#core/catalog';
import { verifyLog, type Database } from '#storage/postgres';
import type { Exports } from './exports.js';
import type { Retention } from './retention.js';

export function localMaintenance(retention: Retention, exports: Exports, database: Database): Maintenance {
  return {
    purge: (principal, { urn, aspect }) => retention.purge(principal, urn, aspect),
    trim: (principal, order) => retention.trim(principal, order),
    export: async (principal, { current }) => (current ? exports.present(principal) : exports.wholeLog(principal)),
    async verify(principal) {
      requireOperation(principal, 'verify');
      return verifyLog(database);
    },
  };
}
