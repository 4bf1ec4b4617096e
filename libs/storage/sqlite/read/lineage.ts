import type { Database } from 'better-sqlite3';
import { Failure, LIMITS } from '#base/errors';
import { entityTypeOf } from '#base/urn';
import type { ReadScope } from '#core/access';
import type { ColumnEdgeQuery, Lineage, LineageEdge, LineageNode, LineageQuery } from '#core/catalog';
import { statesColumnLinks } from '#core/indexing';
import { checkInterrupt, interruptible } from '../interrupt.js';
import { readPosition } from '../state.js';
import { statement } from '../statements.js';
import { holds, NOW, OWNER_READABLE, present, VIA, viewOf, visible, type View } from './visibility.js';

export const DEFAULT_LINEAGE_LIMIT = 50_000;

/** Stands for a start that the replica does not know. No edge has it. */
const NO_NODE = -1;

interface Hop {
  readonly id: number;
  readonly urn: string;
  readonly relationship: string;
  readonly via: string | null;
}

/** A job that a column edge passes through takes that edge with it when it is deleted. */
const OWNER_PRESENT = `(e.owner = e.source OR EXISTS (
  SELECT 1 FROM nodes o WHERE o.id = e.owner AND (o.id = (SELECT parent FROM nodes WHERE id = e.source) OR ${present('o')})))`;

const hopsAlong = (near: string, far: string, flow: string): string => `
  SELECT n.id, n.urn, e.name AS relationship, ${VIA} AS via FROM edges e JOIN nodes n ON n.id = e.${far}
  WHERE e.${near} = @node AND e.flow = ${flow} AND ${interruptible('e.id')}
    AND ${holds('e')} AND ${visible('n')} AND ${OWNER_READABLE} AND ${OWNER_PRESENT}`;

/** The order makes the answer, a truncated one too, the same on every replica. */
const HOPS = `
  ${hopsAlong('source', 'target', '@flow')} UNION ALL ${hopsAlong('target', 'source', '-@flow')}
  ORDER BY urn, relationship, via DESC`;

/** A breadth-first walk. It never steps on a node that the caller may not read or that was deleted at the time. */
export function walkLineage(db: Database, query: LineageQuery, scope: ReadScope): Lineage {
  const { urn, direction, depth = Infinity, limit = DEFAULT_LINEAGE_LIMIT } = query;
  const view = viewOf(scope, query.includeRemoved, sequenceOf(db, query.asOf));
  const hops = db.prepare<[View & { node: number; flow: number }], Hop>(HOPS);
  const flow = direction === 'upstream' ? 1 : -1;

  const first: LineageNode = { urn, entityType: entityTypeOf(urn), distance: 0 };
  const start = startOf(db, urn, view);
  const reached = new Map([[start ?? NO_NODE, first]]);
  for (const other of query.alsoFrom ?? []) {
    checkInterrupt();
    const id = startOf(db, other, view);
    if (id !== undefined) reached.set(id, { urn: other, entityType: entityTypeOf(other), distance: 0 });
  }
  const edges: LineageEdge[] = [];
  let truncated = false;
  // A Map's iterator also yields what is added on the way, which makes it the queue.
  for (const [node, from] of reached) {
    checkInterrupt();
    if (query.nodesOnly && (truncated || from.distance >= depth)) break;
    for (const hop of firstOfEachNode(hops.all({ ...view, node, flow }))) {
      if (edges.length >= LIMITS.lineageEdges && (reached.has(hop.id) || from.distance < depth))
        return { nodes: [...reached.values()], edges, truncated: true };
      if (!reached.has(hop.id)) {
        if (from.distance >= depth) continue;
        truncated ||= reached.size >= limit;
        if (truncated) continue;
        reached.set(hop.id, {
          urn: hop.urn,
          entityType: entityTypeOf(hop.urn),
          distance: from.distance + 1,
          reachedFrom: from.urn,
        });
      }
      if (!query.nodesOnly) edges.push(edgeOf(from.urn, hop, flow));
    }
  }
  return { nodes: [...reached.values()], edges, truncated };
}

export function columnEdges(db: Database, query: ColumnEdgeQuery, scope: ReadScope): Omit<Lineage, 'nodes'> {
  const { limit = DEFAULT_LINEAGE_LIMIT } = query;
  const view = viewOf(scope, false, sequenceOf(db, query.asOf));
  const columns = db.prepare<[View & { urn: string }], { id: number; urn: string }>(`
    SELECT n.id, n.urn FROM nodes p JOIN nodes n ON n.parent = p.id
    WHERE p.urn = @urn AND ${visible('n')} ORDER BY n.urn`);
  const hops = db.prepare<[View & { node: number; flow: number }], Hop>(HOPS);
  const edges = new Map<string, LineageEdge>();
  for (const column of columns.all({ ...view, urn: query.urn })) {
    checkInterrupt();
    for (const flow of [1, -1]) {
      for (const hop of firstOfEachNode(hops.all({ ...view, node: column.id, flow }))) {
        const edge = edgeOf(column.urn, hop, flow);
        const key = `${edge.upstream}\0${edge.downstream}`;
        if (edges.size >= limit && !edges.has(key)) return { edges: [...edges.values()], truncated: true };
        edges.set(key, edge);
      }
    }
  }
  return { edges: [...edges.values()], truncated: hasUnindexedColumnLinks(db, query.urn, view) };
}

function hasUnindexedColumnLinks(db: Database, urn: string, { at }: View): boolean {
  return statement<string>(db, 'SELECT aspect FROM nodes JOIN unindexed ON node = id WHERE urn = ? AND sequence <= ?')
    .pluck()
    .all(urn, at)
    .some(statesColumnLinks);
}

/** One may ask about a soft-deleted entity. One that is gone for good has no lineage. */
function startOf(db: Database, urn: string, view: View): number | undefined {
  return statement<number>(db, `SELECT n.id FROM nodes n WHERE n.urn = @urn AND ${visible('n')}`)
    .pluck()
    .get({ ...view, withRemoved: 1, urn });
}

function firstOfEachNode(hops: readonly Hop[]): Hop[] {
  return hops.filter((hop, at) => hop.id !== hops[at - 1]?.id);
}

function edgeOf(from: string, { urn, relationship, via }: Hop, flow: number): LineageEdge {
  const [upstream, downstream] = flow === 1 ? [urn, from] : [from, urn];
  return { upstream, downstream, relationship, ...(via !== null && { via }) };
}

function sequenceOf(db: Database, asOf: LineageQuery['asOf']): number {
  if (!asOf) return NOW;
  const sequence =
    'sequence' in asOf
      ? asOf.sequence
      : (db
          .prepare<[number], number>('SELECT sequence FROM times WHERE time <= ? ORDER BY time DESC LIMIT 1')
          .pluck()
          .get(asOf.time) ?? 0);
  const { cursor, trimmedThrough } = readPosition(db);
  if (sequence > cursor.sequence) {
    throw new Failure(
      'invalid',
      `sequence ${sequence} is beyond the last change that this server has, ${cursor.sequence}`,
    );
  }
  if (sequence >= trimmedThrough) return sequence;
  throw new Failure('gone', `asOf is before a trim: the log keeps the past from sequence ${trimmedThrough} on`);
}
