import type { Database } from 'better-sqlite3';
import type { ReadScope } from '#core/access';
import type { Edge, EdgeScroll, RelationshipQuery } from '#core/catalog';
import { IMPLIED } from '#core/indexing';
import { interruptible } from '../interrupt.js';
import { decodeCursor, pageOf } from './scroll-cursor.js';
import { among, holds, listOrNull, OWNER_READABLE, readable, VIA, viewOf, visible } from './visibility.js';

type EdgeRow = Omit<Edge, 'via'> & { readonly via: string | null };

const COLUMNS = `s.urn AS source, t.urn AS target, e.name, o.urn AS owner, e.aspect AS aspectName, ${VIA} AS via`;
/** Of rows that state the same edge, the least by this is shown. It is the same one on every replica. */
const PREFERENCE = `o.urn || ' ' || e.aspect || ' ' || coalesce(${VIA}, '~')`;
const HOLDING = `e.flow != ${IMPLIED} AND ${holds('e')} AND ${OWNER_READABLE} AND ${among('e.name', '@names')}`;

export function relationships(
  db: Database,
  query: RelationshipQuery,
  scope: ReadScope,
): { total: number; edges: Edge[] } {
  const [near, far] = query.direction === 'outgoing' ? ['s', 't'] : ['t', 's'];
  const groups = `
    FROM edges e JOIN nodes s ON s.id = e.source JOIN nodes t ON t.id = e.target JOIN nodes o ON o.id = e.owner
    WHERE ${near}.urn = @urn AND ${interruptible('e.id')}
      AND ${readable(near)} AND ${visible(far)} AND ${among(`${far}.type`, '@types')} AND ${HOLDING}
    GROUP BY ${far}.urn, e.name ${query.perAspect ? ', o.urn, e.aspect' : ''}`;
  const parameters = {
    ...viewOf(db, scope, query.includeRemoved),
    urn: query.urn,
    names: listOrNull(query.names),
    types: listOrNull(query.entityTypes),
  };
  const total = db.prepare<[object], number>(`SELECT count(*) FROM (SELECT 1 ${groups})`).pluck().get(parameters) ?? 0;
  // SQLite takes a group's other columns from the row that has the `min`.
  const rows = db
    .prepare<[object], EdgeRow>(
      `SELECT ${COLUMNS}, min(${PREFERENCE}) AS first ${groups} ORDER BY ${far}.urn, e.name, first LIMIT @count OFFSET @start`,
    )
    .all({ ...parameters, count: BigInt(query.count), start: BigInt(query.start) });
  return { total, edges: rows.map(toEdge) };
}

export function scrollEdges(db: Database, query: EdgeScroll, scope: ReadScope): { edges: Edge[]; cursor?: string } {
  const [source, target, name] = query.cursor === undefined ? ['', '', ''] : decodeCursor(query.cursor, 3);
  const [sources, targets] = [listOrNull(query.sources), listOrNull(query.targets)];
  // Given targets, start from them. Otherwise follow the sources in order, so that a page costs no more than its rows.
  const joins = targets
    ? 'nodes t CROSS JOIN edges e ON e.target = t.id JOIN nodes s ON s.id = e.source'
    : 'nodes s CROSS JOIN edges e ON e.source = s.id JOIN nodes t ON t.id = e.target';
  const rows = db
    .prepare<[object], EdgeRow>(
      `SELECT ${COLUMNS} FROM ${joins} JOIN nodes o ON o.id = e.owner
       WHERE ${interruptible('s.id')} AND ${interruptible('e.id')}
         AND s.urn >= @source AND (s.urn, t.urn, e.name) > (@source, @target, @name)
         ${sources ? 'AND s.urn IN (SELECT value FROM json_each(@sources))' : ''}
         ${targets ? 'AND t.urn IN (SELECT value FROM json_each(@targets))' : ''}
         AND ${among('s.type', '@sourceTypes')} AND ${among('t.type', '@targetTypes')}
         AND ${visible('s')} AND ${visible('t')} AND ${HOLDING}
       ORDER BY s.urn, t.urn, e.name, ${PREFERENCE}`,
    )
    .iterate({
      ...viewOf(db, scope, query.includeRemoved),
      source,
      target,
      name,
      sources,
      targets,
      names: listOrNull(query.names),
      sourceTypes: listOrNull(query.sourceTypes),
      targetTypes: listOrNull(query.targetTypes),
    });
  const { rows: page, ...cursor } = pageOf(firstDistinct(rows, query.limit + 1), query.limit, keyOf);
  return { edges: page.map(toEdge), ...cursor };
}

/** With `GROUP BY`, SQLite would sort every edge before it gave the first. */
function firstDistinct(rows: Iterable<EdgeRow>, max: number): EdgeRow[] {
  const distinct = new Map<string, EdgeRow>();
  for (const row of rows) {
    const key = keyOf(row).join('\0');
    if (!distinct.has(key)) distinct.set(key, row);
    if (distinct.size >= max) break;
  }
  return [...distinct.values()];
}

function keyOf({ source, target, name }: EdgeRow): string[] {
  return [source, target, name];
}

function toEdge({ source, target, name, owner, aspectName, via }: EdgeRow): Edge {
  return { source, target, name, owner, aspectName, ...(via !== null && { via }) };
}
