import { groupBy } from '#base/multimap';
import { entityTypeOf } from '#base/urn';
import type { LineageLink } from '#core/api';
import type { LineageDirection } from '#core/catalog';
import { finder, type Names } from './finding.js';

export const DIRECTIONS = ['upstream', 'downstream'] as const;

/** One side of a node, which can be open or closed. */
export interface Side {
  readonly urn: string;
  readonly direction: LineageDirection;
}

export interface Viewpoint {
  readonly start: string;
  /** Sides nearer than this are open, and the others closed. */
  readonly depth: number;
  /** The ids of sides where the user chose the opposite. */
  readonly toggled: readonly string[];
  /** The id of a crowded side, once for each time that the user asked for more of it. */
  readonly widened: readonly string[];
  /** Of a crowded side, only the neighbours whose URN or name holds this are shown. */
  readonly find: string;
}

export interface VisibleSide extends Side {
  readonly isOpen: boolean;
  readonly neighbours: number;
  /** How many of them are not drawn, on this side or anywhere else. */
  readonly hidden: number;
}

export interface VisibleGraph {
  /** The sides that can be opened or closed, by URN. */
  readonly nodes: ReadonlyMap<string, readonly VisibleSide[]>;
  readonly edges: readonly LineageLink[];
}

const FIRST_NEIGHBOURS = 8;
const MORE_NEIGHBOURS = 20;

/** `shard_9` comes before `shard_10`. */
const collator = new Intl.Collator('en', { numeric: true });
const byName = (a: string, b: string): number => collator.compare(a, b);

export function sideId({ urn, direction }: Side): string {
  return `${direction} ${urn}`;
}

export function sideOf(id: string): Side {
  return { direction: id.startsWith('upstream ') ? 'upstream' : 'downstream', urn: id.slice(id.indexOf(' ') + 1) };
}

/** What to draw of the known edges. A hub shows a few neighbours and counts the rest, so the picture stays small. */
export function visibleGraph(known: readonly LineageLink[], view: Viewpoint, names?: Names): VisibleGraph {
  const edges = [...new Map(known.map((edge) => [edgeId(edge), edge])).values()];
  const nodes = new Map<string, VisibleSide[]>([[view.start, []]]);
  const sides: (Side & { isOpen: boolean; neighbours: readonly string[] })[] = [];
  for (const direction of DIRECTIONS) {
    const from = groupBy(edges, (edge) => (direction === 'upstream' ? edge.downstream : edge.upstream));
    // A map visits what is added while it is being iterated, which makes this a breadth-first walk.
    const distances = new Map([[view.start, 0]]);
    for (const [urn, distance] of distances) {
      const neighbours = (from.get(urn) ?? []).map((edge) => edge[direction]).sort(byName);
      const isOpen = distance < view.depth !== view.toggled.includes(sideId({ urn, direction }));
      const shown = isOpen ? shownOf(neighbours, sideId({ urn, direction }), view, names) : [];
      for (const next of shown) if (!distances.has(next)) distances.set(next, distance + 1);
      nodes.set(urn, []);
      sides.push({ urn, direction, isOpen, neighbours });
    }
  }
  for (const { neighbours, ...side } of sides) {
    const hidden = neighbours.filter((next) => !nodes.has(next)).length;
    if (side.isOpen ? neighbours.length > 0 : hidden > 0)
      nodes.get(side.urn)?.push({ ...side, neighbours: neighbours.length, hidden });
  }
  return {
    nodes,
    edges: withoutShortcuts(edges.filter(({ upstream, downstream }) => nodes.has(upstream) && nodes.has(downstream))),
  };
}

/** Sources often state an edge twice: directly, and through the job that makes it. Drawn once, it goes through the job. */
function withoutShortcuts(edges: readonly LineageLink[]): LineageLink[] {
  const isJob = (urn: string): boolean => entityTypeOf(urn) === 'dataJob';
  const outputs = groupBy(edges, ({ upstream }) => upstream);
  const throughJobs = new Set(
    edges
      .filter(({ upstream, downstream }) => !isJob(upstream) && isJob(downstream))
      .flatMap(({ upstream, downstream: job }) =>
        (outputs.get(job) ?? []).map(({ downstream }) => edgeId({ upstream, downstream })),
      ),
  );
  return edges.filter((edge) => isJob(edge.downstream) || !throughJobs.has(edgeId(edge)));
}

/** The open sides that have more neighbours than are drawn. */
export function crowdedSides({ nodes }: VisibleGraph): VisibleSide[] {
  return [...nodes.values()].flat().filter(({ isOpen, hidden }) => isOpen && hidden > 0);
}

export function edgeId({ upstream, downstream }: LineageLink): string {
  return JSON.stringify([upstream, downstream]);
}

function shownOf(
  neighbours: readonly string[],
  id: string,
  { widened, find }: Viewpoint,
  names?: Names,
): readonly string[] {
  if (neighbours.length <= FIRST_NEIGHBOURS + 1) return neighbours;
  const maxShown = FIRST_NEIGHBOURS + MORE_NEIGHBOURS * widened.filter((each) => each === id).length;
  return neighbours.filter(finder(find, names)).slice(0, maxShown);
}
