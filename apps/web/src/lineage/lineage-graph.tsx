import { useQueries, type UseQueryResult } from '@tanstack/react-query';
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
import { Waypoints } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { useAddress, useAsOf } from '../address.js';
import { useNames } from '../api/entities.js';
import { WALK_LIMIT, walkQuery } from '../api/lineage.js';
import type { LineageLink, LineageReply } from '#core/api';
import { retryFailures } from '../api/failures.js';
import { AccessNote } from './access-note.js';
import { FindBox } from '../ui/controls.js';
import { Empty, Failed, Loading } from '../ui/states.js';
import { NODE_TYPES, type GraphNode } from './graph-nodes.js';
import { layOut, NODE } from './layout.js';
import {
  crowdedSides,
  DIRECTIONS,
  edgeId,
  sideId,
  sideOf,
  visibleGraph,
  type Viewpoint,
  type VisibleGraph,
} from './visible-graph.js';

/** The top leaves room for the box that finds a neighbour. */
const FIT = { padding: { top: '56px', bottom: '32px', x: '32px' }, maxZoom: 1, minZoom: 0.6 } as const;

type RoutedEdge = Edge<{ path: string }, 'routed'>;
const EDGE_TYPES = {
  routed: ({ data, markerEnd }: EdgeProps<RoutedEdge>): ReactNode => (
    <BaseEdge path={data?.path ?? ''} markerEnd={markerEnd} />
  ),
};

function combine(walks: UseQueryResult<LineageReply>[]): {
  /** As the server calls it, once both first walks are in. */
  start?: string;
  nodes: LineageReply['nodes'];
  edges: LineageLink[];
  truncated: boolean;
  error?: Error | null;
} {
  return {
    start: walks.slice(0, DIRECTIONS.length).every(({ data }) => data) ? walks[0]?.data?.nodes[0]?.urn : undefined,
    nodes: walks.flatMap(({ data }) => data?.nodes ?? []),
    edges: walks.flatMap(({ data }) => data?.edges ?? []),
    truncated: walks.some(({ data }) => data?.truncated),
    error: walks.find(({ error }) => error)?.error,
  };
}

export function LineageGraph({ urn, column, depth }: { urn: string; column?: string; depth: number }): ReactNode {
  const address = useAddress();
  const asOf = useAsOf();
  const toggled = address.getAll('toggle');
  // Each walk goes one hop past what is drawn, to tell which nodes can be opened.
  const { start = '', nodes, edges, truncated, error } = useQueries({
    queries: [
      ...DIRECTIONS.map((direction) => walkQuery(urn, { column, direction, depth: depth + 1, asOf })),
      ...toggled
        .map(sideOf)
        .filter((side) => side.urn !== urn)
        .map((side) => walkQuery(side.urn, { direction: side.direction, depth: 2, asOf })),
    ],
    combine,
  });
  const viewpoint = JSON.stringify({
    start,
    depth,
    toggled,
    widened: address.getAll('more'),
    find: address.get('find') ?? '',
  } satisfies Viewpoint);
  const names = useNames(
    address.get('find') ? edges.flatMap(({ upstream, downstream }) => [upstream, downstream]) : [],
  );
  const graph = useMemo(
    () => visibleGraph(edges, JSON.parse(viewpoint) as Viewpoint, names.data),
    [edges, viewpoint, names.data],
  );
  const assetNames = useMemo(() => new Map(nodes.map((node) => [node.urn, node.names])), [nodes]);
  const fault = error ?? names.error;
  const failure = fault && <Failed error={fault} retry={retryFailures} />;

  if (!start) return failure ?? <Loading />;
  if (edges.length === 0) return failure ?? <NoLineage column={column} />;
  return (
    <>
      {failure}
      {truncated && (
        <p className="notice warning">
          Only the nearest {WALK_LIMIT.toLocaleString()} entities were read, so counts may be too low.
        </p>
      )}
      <div className="panel graph">
        <Canvas key={`${start} ${depth}`} start={start} graph={graph} assetNames={assetNames} />
        {(crowdedSides(graph).length > 0 || address.get('find')) && <FindBox label="Find a neighbour" />}
      </div>
      <AccessNote />
    </>
  );
}

function NoLineage({ column }: { column?: string }): ReactNode {
  return (
    <Empty icon={Waypoints} title={column ? `No column lineage is known for ${column}` : 'No lineage is known'}>
      <p>
        {column
          ? 'Impact also lists the assets that may read it and state no column lineage.'
          : 'It appears when a connector reports what this reads or what reads this.'}
      </p>
      <AccessNote />
    </Empty>
  );
}

interface CanvasProps {
  readonly start: string;
  readonly graph: VisibleGraph;
  /** All the URNs of each node. */
  readonly assetNames: ReadonlyMap<string, readonly string[] | undefined>;
}

function Canvas({ start, graph, assetNames }: CanvasProps): ReactNode {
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
    className: [[upstream, downstream].includes(pointed ?? '') && 'lit', runsBack(upstream, downstream) && 'back'].filter(Boolean).join(' '),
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
function drawing({ start, graph, assetNames }: CanvasProps): { nodes: GraphNode[]; links: LineageLink[]; paths: readonly string[] } {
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
