import { URN, type Fields } from '#core/indexing';
import { FOREVER } from '../schema.js';
import type { Session } from '../search/session.js';
import { sql } from '../search/sql.js';

/** The pairs of these assets' names that lineage or a foreign key joins, as one of the two states it. */
export function linksAmong(session: Session, assets: readonly { fields: Fields }[]): [string, string][] {
  const urns = JSON.stringify(assets.flatMap(({ fields }) => fields.get(URN) ?? []));
  return session.rows<[string, string]>(sql`
    WITH named AS MATERIALIZED (SELECT id, urn FROM nodes WHERE urn IN (SELECT value FROM json_each(${urns})))
    SELECT source.urn, target.urn FROM named source
      CROSS JOIN edges e ON e.source = source.id AND e.until = ${FOREVER}
      CROSS JOIN named target ON target.id = e.target
    WHERE e.owner IN (e.source, e.target) AND (e.flow != 0 OR e.name = 'ForeignKeyToDataset')`);
}
