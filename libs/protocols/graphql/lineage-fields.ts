import { Failure } from '#base/errors';
import { groupBy } from '#base/multimap';
import { assetOf, entityTypeOf } from '#base/urn';
import type { Criterion, Lineage, LineageNode, LineageQuery } from '#core/catalog';
import { filterOf, pageOf, selectionOf, type PageInput, type SelectionInput, type Unset } from './inputs.js';
import { inWindow, windowOf, type Window } from './lineage-window.js';
import { entityTypeSymbol } from './names.js';
import type { EntityRef, Reads } from './reads.js';
import { findAll, searchEntities } from './search-fields.js';

export type LineageInput = { readonly urn: string; readonly direction: 'UPSTREAM' | 'DOWNSTREAM' } & SelectionInput &
  PageInput &
  Window &
  Unset<{ scrollId: string; lineageFlags: Window }>;

type Position = Pick<LineageNode, 'distance' | 'urn'>;
type WalkOptions = Omit<LineageQuery, 'urn' | 'direction' | 'limit'>;
type Group = readonly Criterion[];

const MAX_NODES = 100_000;

type Subject = Position & { ends: LineageNode[] };

interface Found {
  /** Nearest first, each entity once. */
  readonly subjects: readonly Subject[];
  /** With a shortest path to the entity, or to each of its columns. */
  readonly resultOf: (subject: Subject) => object;
}

/** Answers `scrollAcrossLineage`. */
export async function scrollLineage(input: LineageInput, reads: Reads): Promise<object> {
  const { count } = pageOf(input);
  const { subjects, resultOf } = await find(input, reads);
  const after = input.scrollId ? readScrollId(input.scrollId) : undefined;
  const rest = after ? subjects.filter((node) => byPosition(node, after) > 0) : subjects;
  const page = rest.slice(0, count);
  const last = page.at(-1);
  return {
    count: page.length,
    total: subjects.length,
    nextScrollId: last && rest.length > count ? writeScrollId(last) : null,
    searchResults: page.map(resultOf),
  };
}

/** Answers `searchAcrossLineage`, which pages by `start`, has facets, and refuses to start from a column that is unknown. */
export async function searchLineage(input: LineageInput, reads: Reads): Promise<object> {
  const { start, count } = pageOf(input);
  const { subjects, resultOf } = await find(input, reads, { checksColumn: true });
  const page = subjects.slice(start, start + count);
  const facets = async (): Promise<readonly object[]> => {
    if (subjects.length === 0 || input.searchFlags?.skipAggregates) return [];
    const all = { urns: subjects.map(({ urn }) => urn), entityTypes: undefined, includeSoftDeleted: true };
    const counted = await searchEntities({ count: 0, searchFlags: input.searchFlags }, reads, all);
    return [degreeFacet(subjects), ...counted.facets];
  };
  return { start, count: page.length, total: subjects.length, facets, searchResults: page.map(resultOf) };
}

function degreeFacet(subjects: readonly Subject[]): object {
  const byDegree = groupBy(subjects, ({ distance }) => (distance < 3 ? String(distance) : '3+'));
  const aggregations = [...byDegree].map(([value, { length }]) => ({ value, count: length }));
  return { field: 'degree', displayName: 'Degree', aggregations };
}

async function find(input: LineageInput, reads: Reads, options: WalkOptions = {}): Promise<Found> {
  const filter = filterOf(input);
  const groups = filter.length > 0 ? filter : [[]];
  const depth = groups.reduce((most, group) => Math.max(most, mostHops(group)), 0);
  const { nodes } = await walk(input, reads, {
    depth: Number.isFinite(depth) ? depth : undefined,
    includeRemoved:
      input.searchFlags?.includeSoftDeleted === true || groups.some((group) => group.some(asksForRemoved)),
    nodesOnly: true,
    ...options,
  });
  const byUrn = new Map(nodes.map((node) => [node.urn, node]));
  return {
    subjects: bySubject(await narrow(nodes.slice(1), input, groups, reads)),
    resultOf: ({ urn, distance, ends }) => ({
      entity: { urn },
      degree: distance,
      paths: () => ends.map((end) => ({ path: () => pathTo(end, byUrn) })),
    }),
  };
}

/** All of it or a failure: DataHub's client has no way to notice a partial answer. */
export async function walk(input: LineageInput, reads: Reads, options: WalkOptions): Promise<Lineage> {
  const window = windowOf(input);
  const { urn } = reads.locate(input.urn);
  const direction = input.direction === 'UPSTREAM' ? 'upstream' : 'downstream';
  const query = { ...options, urn, direction, limit: MAX_NODES, nodesOnly: options.nodesOnly && !window } as const;
  const lineage = await reads.query(({ graph }) => graph.lineage(query, reads.principal));
  const { length } = lineage.nodes;
  reads.budget.spend(length);
  if (lineage.truncated) throw new Failure('tooLarge', `this lineage has over ${length} entities; filter by degree`);
  return window ? inWindow(lineage, query, window, reads) : lineage;
}

const isDegree = ({ field }: Criterion): boolean => field === 'degree';
const asksForRemoved = ({ field, negated }: Criterion): boolean => field === 'removed' && !negated;

/** A degree is a number of hops, or `3+` for that many or more. */
function degreeTest({ values, negated }: Criterion): (hops: number) => boolean {
  const exact = new Set(values.map(Number));
  const least = values.reduce(
    (min, value) => (value.endsWith('+') && parseInt(value) < min ? parseInt(value) : min),
    Infinity,
  );
  return (hops) => (hops >= least || exact.has(hops)) !== negated;
}

function mostHops(group: Group): number {
  const bounds = group.filter(
    (each) => isDegree(each) && !each.negated && each.values.every((hops) => /^\d{1,6}$/.test(hops)),
  );
  return bounds.reduce(
    (least, { values }) =>
      Math.min(
        least,
        values.reduce((most, hops) => Math.max(most, Number(hops)), 1),
      ),
    Infinity,
  );
}

/** As in DataHub, a column is filtered and reported as the entity that it belongs to. Only paths name columns. */
const subjectOf = ({ urn }: LineageNode): string => assetOf(urn);

/** Each entity once, at the distance of its nearest column. */
function bySubject(nodes: LineageNode[]): Subject[] {
  const subjects = new Map<string, Subject>();
  for (const node of nodes.sort(byPosition)) {
    const urn = subjectOf(node);
    const subject = subjects.get(urn) ?? { urn, distance: node.distance, ends: [] };
    subject.ends.push(node);
    subjects.set(urn, subject);
  }
  return [...subjects.values()].sort(byPosition);
}

async function narrow(
  nodes: LineageNode[],
  input: LineageInput,
  groups: readonly Group[],
  reads: Reads,
): Promise<LineageNode[]> {
  const { text, syntax } = selectionOf(input, reads.model);
  const types = new Set(input.types);
  const isWanted = (type: string): boolean => types.size === 0 || types.has(entityTypeSymbol(type));
  const typed = nodes.filter((node) => isWanted(node.entityType) || isWanted(entityTypeOf(subjectOf(node))));
  const kept = new Set<LineageNode>();
  for (const group of groups) {
    const degrees = group.filter(isDegree).map(degreeTest);
    reads.budget.spend(typed.length * Math.max(degrees.length, 1));
    if (reads.budget.exhausted) break;
    const near = typed.filter((node) => degrees.every((holds) => holds(node.distance)));
    // The walk has left out soft-deleted entities. Asking the index again would lose those that are only referred to.
    const criteria = group.filter((each) => !isDegree(each) && !(each.field === 'removed' && each.negated));
    const needsIndex = criteria.length > 0 || (text !== undefined && !['', '*'].includes(text.trim()));
    const urns = [...new Set(near.map(subjectOf))];
    const found =
      needsIndex && near.length > 0 ? await findAll({ text, syntax, filter: [criteria], urns }, reads) : undefined;
    for (const node of near) if (!found || found.has(subjectOf(node))) kept.add(node);
  }
  return [...kept];
}

function pathTo(end: LineageNode, nodes: ReadonlyMap<string, LineageNode>): EntityRef[] {
  const path: EntityRef[] = [];
  for (let node: LineageNode | undefined = end; node; node = nodes.get(node.reachedFrom ?? ''))
    path.push({ urn: node.urn });
  return path.reverse();
}

function byPosition(a: Position, b: Position): number {
  return a.distance - b.distance || (a.urn < b.urn ? -1 : Number(a.urn > b.urn));
}

/** A position, not an offset, so that deleting what has been read skips nothing. */
function writeScrollId({ distance, urn }: Position): string {
  return Buffer.from(`${distance} ${urn}`).toString('base64url');
}

function readScrollId(scrollId: string): Position {
  const [, distance, urn] = /^(\d+) (urn:.*)$/s.exec(Buffer.from(scrollId, 'base64url').toString()) ?? [];
  if (!urn) throw new Failure('invalid', 'scrollId: not one that scrollAcrossLineage gave');
  return { distance: Number(distance), urn };
}
