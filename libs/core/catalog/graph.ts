import type { Principal } from '#core/access';
import type { ImpactReply } from '#core/api';
import type { StoredAspect, TimeRange } from '#core/events';

export type LineageDirection = 'upstream' | 'downstream';

export interface LineageQuery {
  /** An entity, or a column (`schemaField`) for column lineage. It need not exist. */
  readonly urn: string;
  readonly direction: LineageDirection;
  /** The most hops. Without it, all. */
  readonly depth?: number;
  /** A place in the log, or a time in epoch milliseconds. Without it, now. */
  readonly asOf?: { readonly sequence: number } | { readonly time: number };
  /** The most nodes, the start included. */
  readonly limit?: number;
  /** Soft-deleted entities are neither shown nor walked through, unless this is set. */
  readonly includeRemoved?: boolean;
  /** One node for each asset, or for each column of an asset, whatever names it has. */
  readonly merge?: boolean;
  /** Refuses to start from a column that its entity's schema and lineage both lack. Impact also says if the entity is `unknown`. */
  readonly checksColumn?: boolean;
  /** Gives no edges, which can be far more than the nodes. */
  readonly nodesOnly?: boolean;
}

export interface ImpactQuery extends Pick<LineageQuery, 'direction' | 'depth' | 'asOf' | 'checksColumn'> {
  /** Any name of the asset, or one of its columns. */
  readonly urn: string;
  /** Field paths in any spelling. Without them, all of `urn`. */
  readonly columns?: readonly string[];
  /** The most assets. */
  readonly limit?: number;
  readonly displayNames?: boolean;
}

export interface ColumnEdgeQuery extends Pick<LineageQuery, 'urn' | 'asOf' | 'merge'> {
  /** The most edges. */
  readonly limit?: number;
}

export interface LineageNode {
  readonly urn: string;
  /** With `merge`, all its URNs. `urn` is the first. */
  readonly names?: readonly string[];
  readonly entityType: string;
  /** The least number of hops from the start. */
  readonly distance: number;
  /** The node before it on one shortest path. The start has none. */
  readonly reachedFrom?: string;
}

export interface LineageEdge {
  readonly upstream: string;
  readonly downstream: string;
  /** The `@Relationship` name. */
  readonly relationship: string;
  /** The job or query that makes the one from the other. */
  readonly via?: string;
}

export interface Lineage {
  /** By rising distance, so the start comes first. */
  readonly nodes: readonly LineageNode[];
  /** Every edge between those nodes, one for each pair. */
  readonly edges: readonly LineageEdge[];
  /** Whether the limit on nodes or on edges left any out. `depth` is part of the question, and does not set this. */
  readonly truncated: boolean;
}

export interface Edge {
  readonly source: string;
  readonly target: string;
  /** The `@Relationship` name. */
  readonly name: string;
  /** The entity whose aspect states the edge. It is the source, except between columns. */
  readonly owner: string;
  readonly aspectName: string;
  readonly via?: string;
}

export interface RelationshipQuery {
  readonly urn: string;
  readonly direction: 'incoming' | 'outgoing';
  /** Absent or empty means any, here and in every list of these queries. */
  readonly names?: readonly string[];
  /** Of the other end. */
  readonly entityTypes?: readonly string[];
  /** Keeps the edges whose other end is soft-deleted. */
  readonly includeRemoved?: boolean;
  /** One edge for each aspect that states it. Otherwise one for each name and other end. */
  readonly perAspect?: boolean;
  readonly start: number;
  readonly count: number;
}

export interface EdgeScroll {
  readonly names?: readonly string[];
  readonly sources?: readonly string[];
  readonly targets?: readonly string[];
  readonly sourceTypes?: readonly string[];
  readonly targetTypes?: readonly string[];
  readonly includeRemoved?: boolean;
  readonly limit: number;
  readonly cursor?: string;
}

export interface PointScroll {
  readonly entityType: string;
  readonly aspectName: string;
  readonly range?: TimeRange;
  readonly limit: number;
  readonly cursor?: string;
}

/** Questions that span entities. A replica answers them, and no answer shows or passes through what the caller may not read. */
export abstract class Graph {
  /** Throws a `gone` failure if `asOf` is before a trim. */
  abstract lineage(query: LineageQuery, principal: Principal): Promise<Lineage>;

  /** Each asset that a change of this one, or of some of its columns, would reach. */
  abstract impact(query: ImpactQuery, principal: Principal): Promise<ImpactReply>;

  /** The lineage edges with a column of this entity at either end. `truncated` says that the limit or the index left some out. */
  abstract columnEdges(query: ColumnEdgeQuery, principal: Principal): Promise<Omit<Lineage, 'nodes'>>;

  /** Ordered by the other end's URN, then by name. */
  abstract relationships(query: RelationshipQuery, principal: Principal): Promise<{ total: number; edges: Edge[] }>;

  /** Each source, target and name once. The last page has no cursor. */
  abstract scrollEdges(query: EdgeScroll, principal: Principal): Promise<{ edges: Edge[]; cursor?: string }>;

  /** Newest first, as stored: read mutators have not run. The last page has no cursor. */
  abstract scrollPoints(
    query: PointScroll,
    principal: Principal,
  ): Promise<{ total: number; points: StoredAspect[]; cursor?: string }>;
}
