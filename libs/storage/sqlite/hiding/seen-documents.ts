import type { Database } from 'better-sqlite3';
import { parseStored } from '#base/json';
import { runReadMutators, type BoundModel } from '#core/catalog';
import { withoutHidden, type Sight } from '#core/hiding';
import { PendingDocuments, type SearchDocument } from '#core/indexing';
import { statement } from '../statements.js';

const OF_ENTITY = 'nodes n CROSS JOIN aspects v ON v.node = n.id WHERE n.urn = ?';
const VALUE = `SELECT value FROM ${OF_ENTITY} AND v.aspect = ?`;
const NAMES = `SELECT aspect FROM ${OF_ENTITY}
  AND NOT EXISTS (SELECT 1 FROM unindexed u WHERE u.node = v.node AND u.aspect = v.aspect AND whole) ORDER BY aspect`;

/** Builds an entity's search document as the indexer does, from the values that a caller sees. */
export function seenDocuments(
  db: Database,
  bound: BoundModel,
): (urn: string, mayRead: Sight['mayRead']) => SearchDocument | undefined {
  const readOnly = (): never => {
    throw new Error("a private index only reads the replica's values");
  };
  const values = {
    aspectNames: (urn: string) => statement<string>(db, NAMES).pluck().all(urn),
    get: (urn: string, aspectName: string) => statement<string>(db, VALUE).pluck().get(urn, aspectName),
    columnsOf: readOnly,
    put: readOnly,
  };
  return (urn, mayRead) =>
    new PendingDocuments({ values, documents: { put: readOnly } }, bound.model, (target, stored) => {
      const read = stored === undefined ? undefined : runReadMutators(bound, target, parseStored(stored));
      return read && 'value' in read
        ? withoutHidden({ ...target, model: bound.model, mayRead }, read.value)
        : undefined;
    }).build(urn);
}
