import type { Database } from 'better-sqlite3';
import { LIMITS } from '#base/errors';
import { entityTypeOf } from '#base/urn';
import type { ReadScope } from '#core/access';
import type { ColumnEdgeQuery, Lineage, LineageDirection, LineageEdge, LineageNode, LineageQuery } from '#core/catalog';
import { fieldPathOf, parentOf, statesColumnLinks } from '#core/indexing';
import { statement } from '../statements.js';
import { sequenceOf } from './as-of.js';
import type { Name } from './asset-names.js';
import { LineageGraph, type Hop } from './lineage-graph.js';
import type { Vertex } from './vertices.js';
import { inLineage, viewOf, type View } from './visibility.js';

export const DEFAULT_LINEAGE_LIMIT = 50_000;

const VISIBLE_COLUMNS = `SELECT n.id, n.urn FROM nodes n WHERE n.parent = @node AND ${inLineage('n')} ORDER BY n.urn`;

export function walkLineage(db: Database, query: LineageQuery, scope: ReadScope): Lineage {
  const graph = new LineageGraph(
    db,
    viewOf(db, scope, query.includeRemoved, sequenceOf(db, query.asOf)),
    query.merge ? 'merged' : 'unmerged',
  );
  const parent = parentOf(query.urn);
  if (parent && query.checksColumn) graph.vertices.columnsOf(parent).requireKnown(fieldPathOf(query.urn));
  const { reached, ...rest } = walk(graph, graph.vertices.start(query.urn), query);
  return { nodes: [...reached.values()], ...rest };
}

/** Breadth first. */
export function walk(
  graph: LineageGraph,
  start: Vertex,
  query: Pick<LineageQuery, 'direction' | 'depth' | 'limit' | 'nodesOnly'>,
): Omit<Lineage, 'nodes'> & { reached: ReadonlyMap<Vertex, LineageNode> } {
  const { direction, depth = Infinity, limit = DEFAULT_LINEAGE_LIMIT } = query;
  const reached = new Map([[start, nodeOf(start)]]);
  const edges: LineageEdge[] = [];
  let truncated = false;
  // A Map's iterator also yields what is added on the way, which makes it the queue.
  for (const [vertex, from] of reached) {
    if (query.nodesOnly && (truncated || from.distance >= depth)) break;
    for (const [next, hop] of graph.hopsFrom(vertex, direction)) {
      if (edges.length >= LIMITS.lineageEdges && (reached.has(next) || from.distance < depth))
        return { reached, edges, truncated: true };
      if (!reached.has(next)) {
        if (from.distance >= depth) continue;
        truncated ||= reached.size >= limit;
        if (truncated) continue;
        reached.set(next, nodeOf(next, from));
      }
      if (!query.nodesOnly) edges.push(edgeOf(vertex, next, hop, direction));
    }
  }
  return { reached, edges, truncated };
}

export function columnEdges(db: Database, query: ColumnEdgeQuery, scope: ReadScope): Omit<Lineage, 'nodes'> {
  const { limit = DEFAULT_LINEAGE_LIMIT } = query;
  const view = viewOf(db, scope, false, sequenceOf(db, query.asOf));
  const graph = new LineageGraph(db, view, query.merge ? 'merged' : 'unmerged');
  const names = graph.vertices.start(query.urn).nodes;
  const columns = names.flatMap(({ id }) => statement<Name>(db, VISIBLE_COLUMNS).all({ ...view, node: id }));
  const edges = new Map<string, LineageEdge>();
  for (const column of new Set(columns.map((node) => graph.vertices.of(node)))) {
    for (const direction of ['upstream', 'downstream'] as const) {
      for (const [next, hop] of graph.hopsFrom(column, direction)) {
        const edge = edgeOf(column, next, hop, direction);
        const key = `${edge.upstream}\0${edge.downstream}`;
        if (edges.size >= limit && !edges.has(key)) return { edges: [...edges.values()], truncated: true };
        edges.set(key, edge);
      }
    }
  }
  return { edges: [...edges.values()], truncated: names.some((name) => hasUnindexedColumnLinks(db, name, view)) };
}

export function hasUnindexedColumnLinks(db: Database, { id }: Name, { at }: View): boolean {
  return statement<string>(db, 'SELECT aspect FROM unindexed WHERE node = ? AND sequence <= ?')
    .pluck()
    .all(id, at)
    .some(statesColumnLinks);
}

function nodeOf({ urn, names }: Vertex, from?: LineageNode): LineageNode {
  const node = { urn, entityType: entityTypeOf(urn), distance: from ? from.distance + 1 : 0 };
  return Object.assign(node, from && { reachedFrom: from.urn }, names && { names });
}

function edgeOf(from: Vertex, to: Vertex, { relationship, via }: Hop, direction: LineageDirection): LineageEdge {
  const [upstream, downstream] = direction === 'upstream' ? [to.urn, from.urn] : [from.urn, to.urn];
  return { upstream, downstream, relationship, ...(via !== null && { via }) };
}
