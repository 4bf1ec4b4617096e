import {
  Background,
  BaseEdge,
  Controls,
  MarkerType,
  ReactFlow,
  useReactFlow,
  type Edge,
  type EdgeProps,
} from '@xyflow/react';
import '@xyflow/react/dist/style.css';
import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import type { LineageLink } from '#core/api';
import { NODE_TYPES, type GraphNode } from './graph-nodes.js';
import { layOut, NODE } from './layout.js';
import { crowdedSides, edgeId, sideId, type VisibleGraph } from './visible-graph.js';

/** The top leaves room for the box that finds a neighbour. */
const FIT = { padding: { top: '56px', bottom: '32px', x: '32px' }, maxZoom: 1, minZoom: 0.6 } as const;

type RoutedEdge = Edge<{ path: string }, 'routed'>;
const EDGE_TYPES = {
  routed: ({ data, markerEnd }: EdgeProps<RoutedEdge>): ReactNode => (
    <BaseEdge path={data?.path ?? ''} markerEnd={markerEnd} />
  ),
};

interface CanvasProps {
  readonly start: string;
  readonly graph: VisibleGraph;
  /** All the URNs of each node. */
  readonly assetNames: ReadonlyMap<string, readonly string[] | undefined>;
}

export function GraphCanvas({ start, graph, assetNames }: CanvasProps): ReactNode {
  const [pointed, setPointed] = useState<string>();
  const { nodes, links, paths } = useMemo(() => drawing({ start, graph, assetNames }), [start, graph, assetNames]);
  const lefts = new Map(nodes.map(({ id, position }) => [id, position.x]));
  const runsBack = (from: string, to: string): boolean => (lefts.get(to) ?? 0) <= (lefts.get(from) ?? 0);
  const edges = links.map(({ upstream, downstream }, at): RoutedEdge => ({
    type: 'routed',
    data: { path: paths[at] ?? '' },
    id: edgeId({ upstream, downstream }),
    source: upstream,
    target: downstream,
    className: [[upstream, downstream].includes(pointed ?? '') && 'lit', runsBack(upstream, downstream) && 'back']
      .filter(Boolean)
      .join(' '),
    markerEnd: { type: MarkerType.ArrowClosed, color: 'var(--edge)' },
  }));
  return (
    <ReactFlow
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      fitView
      fitViewOptions={FIT}
      minZoom={0.1}
      nodesDraggable={false}
      nodesConnectable={false}
      nodesFocusable={false}
      edgesFocusable={false}
      elementsSelectable={false}
      onlyRenderVisibleElements={nodes.length > 100}
      onNodeMouseEnter={(_event, { id }) => setPointed(id)}
      onNodeMouseLeave={() => setPointed(undefined)}
    >
      <Background gap={20} />
      <RevealAdded nodes={nodes} links={links} />
      <Controls showInteractive={false} fitViewOptions={{ ...FIT, minZoom: 0.1 }} />
    </ReactFlow>
  );
}

/** Pans to the nodes that an expansion adds, and those that they hang from. They would often land out of sight. */
function RevealAdded({ nodes, links }: { nodes: readonly GraphNode[]; links: readonly LineageLink[] }): ReactNode {
  const { fitView, getZoom } = useReactFlow();
  const drawn = useRef<ReadonlySet<string>>(undefined);
  useEffect(() => {
    const before = drawn.current;
    drawn.current = new Set(nodes.map(({ id }) => id));
    const ends = links.map(({ upstream, downstream }) => [upstream, downstream]);
    const around = ends.filter((ids) => ids.some((id) => before?.has(id) === false)).flat();
    if (around.length > 0)
      void fitView({
        ...FIT,
        nodes: around.map((id) => ({ id })),
        maxZoom: Math.max(getZoom(), FIT.minZoom),
        duration: 200,
      });
  }, [nodes, links, fitView, getZoom]);
  return null;
}

/** Adds a node that stands for the rest of each crowded side, and places everything. */
function drawing({ start, graph, assetNames }: CanvasProps): {
  nodes: GraphNode[];
  links: LineageLink[];
  paths: readonly string[];
} {
  const crowded = crowdedSides(graph);
  const links = [
    ...graph.edges,
    ...crowded.map((side) => ({ upstream: side.urn, downstream: side.urn, [side.direction]: sideId(side) })),
  ];
  const { positions, paths } = layOut(start, [...graph.nodes.keys(), ...crowded.map(sideId)], links);
  const placed = (id: string): Pick<GraphNode, 'id' | 'position' | 'width' | 'height' | 'measured'> => ({
    id,
    position: positions.get(id) ?? { x: 0, y: 0 },
    ...NODE,
    measured: NODE,
  });
  const nodes = [
    ...[...graph.nodes].map(([urn, sides]): GraphNode => ({
      ...placed(urn),
      type: 'entity',
      data: { sides, names: assetNames.get(urn), isStart: urn === start },
    })),
    ...crowded.map((side): GraphNode => ({ ...placed(sideId(side)), type: 'rest', data: { side } })),
  ];
  return { nodes, links, paths };
}
