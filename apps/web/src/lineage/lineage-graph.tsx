import { useQueries, type UseQueryResult } from '@tanstack/react-query';
import { Waypoints } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { LineageLink, LineageReply } from '#core/api';
import { useAddress, useAsOf } from '../address.js';
import { useNames } from '../api/entities.js';
import { retryFailures } from '../api/failures.js';
import { WALK_LIMIT, walkQuery } from '../api/lineage.js';
import { FindBox } from '../ui/controls.js';
import { Empty, Failed, Loading } from '../ui/states.js';
import { AccessNote } from './access-note.js';
import { GraphCanvas } from './graph-canvas.js';
import { crowdedSides, DIRECTIONS, sideOf, visibleGraph, type Viewpoint } from './visible-graph.js';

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
  const {
    start = '',
    nodes,
    edges,
    truncated,
    error,
  } = useQueries({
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
        <GraphCanvas key={`${start} ${depth}`} start={start} graph={graph} assetNames={assetNames} />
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
