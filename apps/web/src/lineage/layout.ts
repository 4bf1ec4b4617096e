import dagre from '@dagrejs/dagre';
import type { LineageLink } from '../api/lineage.js';

export const NODE = { width: 204, height: 52 } as const;

export interface Position {
  readonly x: number;
  readonly y: number;
}

/** Top-left corners, with data flowing left to right. The start is at the origin, so it stays put as the graph grows. */
export function layOut(start: string, ids: readonly string[], edges: readonly LineageLink[]): Map<string, Position> {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 20, edgesep: 8, ranksep: 52 });
  for (const id of ids) graph.setNode(id, { ...NODE });
  for (const { upstream, downstream } of edges) if (upstream !== downstream) graph.setEdge(upstream, downstream, {});
  dagre.layout(graph);
  const centreOf = (id: string): Position => graph.node(id) as Position;
  const origin = centreOf(start);
  return new Map(ids.map((id) => [id, { x: centreOf(id).x - origin.x, y: centreOf(id).y - origin.y }]));
}
