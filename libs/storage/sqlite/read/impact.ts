import type { Database } from 'better-sqlite3';
import { groupBy } from '#base/multimap';
import { assetOf } from '#base/urn';
import { hidesReferences, type ReadScope } from '#core/access';
import type { EntitySummary, ImpactReply } from '#core/api';
import type { ImpactQuery } from '#core/catalog';
import { traceColumns, type Reached } from '#core/impact';
import { fieldPathOf, isColumn } from '#core/indexing';
import { interruptible } from '../interrupt.js';
import { statement } from '../statements.js';
import { sequenceOf } from './as-of.js';
import { StoredAssetGraph } from './asset-graph.js';
import { LineageGraph } from './lineage-graph.js';
import { DEFAULT_LINEAGE_LIMIT, walk } from './lineage.js';
import type { Vertex } from './vertices.js';
import { holds, mayRead, viewOf, type View } from './visibility.js';

/** Owners are read from their edges, which have a past. */
const OWNERS = `
  SELECT e.owner, o.urn FROM json_each(@nodes) asked CROSS JOIN edges e ON e.owner = asked.value JOIN nodes o ON o.id = e.target
  WHERE e.aspect = 'ownership' AND e.name = 'OwnedBy' AND ${holds('e')} AND ${interruptible('e.id')} ORDER BY e.id`;

const IS_ENTITY = `SELECT 1 WHERE EXISTS (SELECT 1 FROM aspects WHERE node = @node)
  OR EXISTS (SELECT 1 FROM removals WHERE node = @node AND since > @at)`;

interface Found {
  readonly assets: readonly (readonly [Vertex, Reached])[];
  readonly truncated: boolean;
}

type Query = ImpactQuery & { readonly limit: number };

export function impactOf(db: Database, asked: ImpactQuery, scope: ReadScope): ImpactReply {
  const column = isColumn(asked.urn) && { urn: assetOf(asked.urn), columns: [fieldPathOf(asked.urn)] };
  const query = { ...asked, ...column, limit: asked.limit ?? DEFAULT_LINEAGE_LIMIT };
  const view = viewOf(db, scope, false, sequenceOf(db, query.asOf));
  const graph = new LineageGraph(db, view, 'impact');
  const { assets, truncated } = query.columns ? ofColumns(db, view, graph, query) : ofAsset(graph, query);
  const ownersOf = ownerFinder(
    db,
    view,
    assets.map(([vertex]) => vertex),
  );
  const isShown = (owner: string): boolean => !hidesReferences(scope) || mayRead(db, view.scope, owner);
  return {
    assets: assets.map(([vertex, { urn, distance, columns, traced, gap }]) => {
      const owners = ownersOf(vertex).filter(isShown);
      const asset = { urn, names: vertex.names ?? [urn], distance, owners, columns, traced };
      return gap ? { ...asset, gap } : asset;
    }),
    truncated,
    ...(query.checksColumn && assets.length === 0 && !isKnown(db, view, graph, query.urn) && { unknown: true }),
  };
}

/** Whether the view has the asset as an entity, or at an end of some lineage. */
function isKnown(db: Database, view: View, graph: LineageGraph, urn: string): boolean {
  const start = graph.vertices.start(urn);
  return (
    start.nodes.some(({ id }) => statement(db, IS_ENTITY).get({ ...view, node: id })) ||
    (['upstream', 'downstream'] as const).some((direction) => graph.hopsFrom(start, direction).size > 0)
  );
}

/** Of all that a reply mentions, for those that exist and that the caller may read. */
export function displayNamesOf(
  { assets }: ImpactReply,
  summariesOf: (urns: readonly string[]) => readonly EntitySummary[],
): Record<string, string> {
  const urns = assets.flatMap(({ urn, owners, gap }) => [
    urn,
    ...owners,
    ...(gap ? [gap.upstream, gap.downstream] : []),
  ]);
  return Object.fromEntries(summariesOf([...new Set(urns)]).map(({ urn, name }) => [urn, name]));
}

function ofAsset(graph: LineageGraph, { urn, direction, depth, limit }: Query): Found {
  const start = graph.vertices.start(urn);
  const { reached, truncated } = walk(graph, start, { direction, depth, limit: limit + 1, nodesOnly: true });
  const assets = [...reached]
    .slice(1)
    .map(([vertex, { distance }]) => [vertex, { urn: vertex.urn, distance, columns: [], traced: true }] as const);
  return { assets, truncated };
}

function ofColumns(db: Database, view: View, graph: LineageGraph, query: Query): Found {
  const { columns: paths = [], direction, depth = Infinity, limit } = query;
  const assets = new StoredAssetGraph(db, view, graph);
  const asset = assets.vertexOf(query.urn).urn;
  const known = graph.vertices.columnsOf(asset);
  if (query.checksColumn) for (const path of paths) known.requireKnown(path);
  const columns = paths.map((path) => known.nameOf(path));
  const { reached, isCut } = traceColumns(assets, { asset, columns, direction, limit });
  const nearest = reached
    .filter(({ distance }) => distance <= depth)
    .sort((a, b) => a.distance - b.distance || (a.urn < b.urn ? -1 : 1));
  return {
    assets: nearest.slice(0, limit).map((each) => [assets.vertexOf(each.urn), each]),
    truncated: isCut || nearest.length > limit,
  };
}

function ownerFinder(db: Database, view: View, assets: readonly Vertex[]): (asset: Vertex) => string[] {
  const nodes = JSON.stringify(assets.flatMap((asset) => asset.nodes.map(({ id }) => id)));
  const rows = statement<[number, string]>(db, OWNERS)
    .raw()
    .all({ ...view, nodes });
  const byNode = groupBy(rows, ([node]) => node);
  return (asset) => [...new Set(asset.nodes.flatMap(({ id }) => byNode.get(id) ?? []).map(([, owner]) => owner))];
}
