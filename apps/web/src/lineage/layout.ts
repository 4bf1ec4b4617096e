import dagre from '@dagrejs/dagre';
import { groupBy } from '#base/multimap';
import type { LineageLink } from '#core/api';

type Graph = InstanceType<typeof dagre.graphlib.Graph>;

export const NODE = { width: 204, height: 52 } as const;
/** Between a node and the ends of its edges. */
const GAP = 3;
/** How far below a node an edge that closes a loop runs, and the radius of its turns there. */
const DROP = 16;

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
  graph.setGraph({ rankdir: 'LR', nodesep: 24, edgesep: 12, ranksep: 56 });
  for (const id of ids) graph.setNode(id, { ...NODE });
  for (const { upstream, downstream } of edges) if (upstream !== downstream) graph.setEdge(upstream, downstream, {});
  dagre.layout(graph);

  const placeOf = placesInOrder(graph, ids);
  const origin = graph.node(placeOf(start)) as Position;
  const corner = ({ x, y }: Position): Position => ({ x: x - origin.x, y: y - origin.y });
  const cornerOf = (id: string): Position => corner(graph.node(placeOf(id)) as Position);
  const paths = edges.map(({ upstream, downstream }) => {
    if (upstream === downstream) return loopAbove(cornerOf(upstream));
    // An edge has a point in each gap between ranks, and one in the room kept for it in each rank that it crosses.
    const points = (graph.edge(placeOf(upstream), placeOf(downstream)) as { points: Position[] }).points.slice(1, -1);
    return pathThrough(
      cornerOf(upstream),
      points.filter((_point, at) => at % 2 === 1).map(corner),
      cornerOf(downstream),
    );
  });
  return { positions: new Map(ids.map((id) => [id, cornerOf(id)])), paths };
}

/**
 * Gives the node whose place each node takes. dagre may reverse nodes that have the same neighbours.
 * They can trade places without a crossing more, so they are put back in their order, from the top.
 */
function placesInOrder(graph: Graph, ids: readonly string[]): (id: string) => string {
  const heightOf = (id: string): number => (graph.node(id) as Position).y;
  const twins = groupBy(ids, (id) => JSON.stringify([graph.predecessors(id)?.sort(), graph.successors(id)?.sort()]));
  const places = new Map<string, string | undefined>();
  for (const group of twins.values()) {
    const fromTop = group.toSorted((a, b) => heightOf(a) - heightOf(b));
    group.forEach((id, at) => places.set(id, fromTop[at]));
  }
  return (id) => places.get(id) ?? id;
}

/** An edge that closes a loop runs right to left. It leaves and arrives underneath, clear of the edges that go forward. */
function pathThrough(from: Position, crossed: readonly Position[], to: Position): string {
  const [left, right] = [-GAP, NODE.width + GAP];
  const lanes = crossed.map((corner) => shifted(corner, 0, NODE.height / 2));
  if (to.x > from.x) {
    const start = shifted(from, right, NODE.height / 2);
    return `M${start.x},${start.y}${bends(start, lanes, [left, right], shifted(to, left, NODE.height / 2))}`;
  }
  const start = shifted(from, left, NODE.height + DROP);
  const end = shifted(to, right, NODE.height + DROP);
  const [leaves, arrives] = [from.x + NODE.width / 4, to.x + (NODE.width * 3) / 4];
  return [
    `M${leaves},${from.y + NODE.height}Q${leaves},${start.y} ${leaves - DROP},${start.y}H${start.x}`,
    bends(start, lanes, [right, left], end),
    `H${arrives + DROP}Q${arrives},${end.y} ${arrives},${to.y + NODE.height + GAP}`,
  ].join('');
}

/** Runs level through the lane kept for it in each rank, and bends between ranks. */
function bends(start: Position, lanes: readonly Position[], [entry, exit]: [number, number], end: Position): string {
  let last = start;
  const bendTo = (next: Position): string => {
    const middle = (last.x + next.x) / 2;
    return `C${middle},${last.y} ${middle},${next.y} ${next.x},${next.y}`;
  };
  const steps = lanes.map((lane) => {
    const bend = bendTo(shifted(lane, entry, 0));
    last = shifted(lane, exit, 0);
    return `${bend}H${last.x}`;
  });
  return steps.join('') + bendTo(end);
}

function shifted({ x, y }: Position, right: number, down: number): Position {
  return { x: x + right, y: y + down };
}

function loopAbove({ x, y }: Position): string {
  return `M${x + NODE.width / 2 + 14},${y}c0,-22 -28,-22 -28,${-GAP}`;
}
