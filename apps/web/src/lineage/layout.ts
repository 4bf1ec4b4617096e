import dagre from '@dagrejs/dagre';
import type { LineageLink } from '../api/lineage.js';

export const NODE = { width: 204, height: 52 } as const;
/** Between a node and the ends of its edges. */
const GAP = 3;

export interface Position {
  readonly x: number;
  readonly y: number;
}

export interface Layout {
  /** Top-left corners. */
  readonly positions: ReadonlyMap<string, Position>;
  /** An SVG path for each edge, in their order. */
  readonly paths: readonly string[];
}

/** Data flows left to right. The start is at the origin, so it stays put as the graph grows. */
export function layOut(start: string, ids: readonly string[], edges: readonly LineageLink[]): Layout {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 20, edgesep: 12, ranksep: 56 });
  for (const id of ids) graph.setNode(id, { ...NODE });
  for (const { upstream, downstream } of edges) if (upstream !== downstream) graph.setEdge(upstream, downstream, {});
  dagre.layout(graph);

  const origin = graph.node(start) as Position;
  // Mirrored, because dagre puts the first of some siblings at the bottom.
  const corner = ({ x, y }: Position): Position => ({ x: x - origin.x, y: origin.y - y });
  const cornerOf = (id: string): Position => corner(graph.node(id) as Position);
  const paths = edges.map(({ upstream, downstream }) => {
    if (upstream === downstream) return loopAbove(cornerOf(upstream));
    // An edge has a point in each gap between ranks, and one in the room kept for it in each rank that it crosses.
    const points = (graph.edge(upstream, downstream) as { points: Position[] }).points.slice(1, -1);
    return pathThrough(
      cornerOf(upstream),
      points.filter((_point, at) => at % 2 === 1).map(corner),
      cornerOf(downstream),
    );
  });
  return { positions: new Map(ids.map((id) => [id, cornerOf(id)])), paths };
}

/** Runs level through each rank and bends between them. An edge that closes a cycle runs right to left. */
function pathThrough(from: Position, crossed: readonly Position[], to: Position): string {
  const sides = [-GAP, NODE.width + GAP];
  const [entry = 0, exit = 0] = to.x > from.x ? sides : sides.reverse();
  const level = ({ y }: Position): number => y + NODE.height / 2;
  let last = from;
  const steps = [...crossed, to].map((next) => {
    const middle = (last.x + exit + next.x + entry) / 2;
    const bend = `C${middle},${level(last)} ${middle},${level(next)} ${next.x + entry},${level(next)}`;
    last = next;
    return next === to ? bend : `${bend}H${next.x + exit}`;
  });
  return `M${from.x + exit},${level(from)}${steps.join('')}`;
}

function loopAbove({ x, y }: Position): string {
  return `M${x + NODE.width / 2 + 14},${y}c0,-22 -28,-22 -28,${-GAP}`;
}
