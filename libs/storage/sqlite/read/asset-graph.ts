import type { Database } from 'better-sqlite3';
import type { LineageDirection } from '#core/catalog';
import type { AssetGraph, Link } from '#core/impact';
import { COLUMN_RELATIONSHIP, fieldPathOf, isColumn } from '#core/indexing';
import { checkInterrupt } from '../interrupt.js';
import { statement } from '../statements.js';
import { EDGE_SHOWN, type LineageGraph } from './lineage-graph.js';
import { hasUnindexedColumnLinks } from './lineage.js';
import type { Vertex } from './vertices.js';
import { visible, type View } from './visibility.js';

interface LinkRow {
  /** Each end is a column, or an entity as a whole. */
  readonly near: string;
  readonly far: string;
  /** The entity at the far end. */
  readonly id: number;
  readonly urn: string;
  readonly isShown: number;
  readonly owner: number;
  readonly job: string | null;
}

/**
 * Column edges have flow 1, and those between a column and a whole entity flow 0. Whoever may read both entities and the aspect
 * that states an edge can read the edge there, so the columns' own entities, which need not exist, have no say.
 */
const linksAlong = (near: string, far: string): string => `
  SELECT c.urn AS near, n.urn AS far, a.id, a.urn, iif(${visible('a')}, 1, 0) AS isShown, e.owner,
    (SELECT urn FROM nodes WHERE id = e.owner AND type = 'dataJob') AS job
  FROM nodes c CROSS JOIN edges e ON e.${near} = c.id JOIN nodes n ON n.id = e.${far} JOIN nodes a ON a.id = coalesce(n.parent, n.id)
  WHERE (c.parent = @node OR c.id = @node) AND e.flow IN (0, 1) AND e.name = '${COLUMN_RELATIONSHIP}'
    AND coalesce(c.parent, n.parent) IS NOT NULL AND ${EDGE_SHOWN}
  ORDER BY near, far, job`;

const LINKS = { downstream: linksAlong('target', 'source'), upstream: linksAlong('source', 'target') };

/** A merged graph, by the primary names of its assets. */
export class StoredAssetGraph implements AssetGraph {
  private readonly assets = new Map<string, Vertex>();

  constructor(
    private readonly db: Database,
    private readonly view: View,
    private readonly graph: LineageGraph,
  ) {}

  neighbours(asset: string, direction: LineageDirection): string[] {
    return [...this.graph.hopsFrom(this.vertexOf(asset), direction).keys()].map((next) => this.urnOf(next));
  }

  links(asset: string, direction: LineageDirection): Link[] {
    const { nodes } = this.vertexOf(asset);
    const rows = nodes.flatMap(({ id }) =>
      statement<LinkRow>(this.db, LINKS[direction]).all({ ...this.view, node: id }),
    );
    return withoutEchoes(rows, direction)
      .filter(({ isShown }) => isShown)
      .map((row) => {
        checkInterrupt();
        const other = this.urnOf(this.graph.vertices.of({ id: row.id, urn: row.urn }));
        const job = row.job === null ? undefined : this.vertexOf(row.job).urn;
        return { from: this.columnAt(asset, row.near), asset: other, to: this.columnAt(other, row.far), job };
      });
  }

  lacksLinks(asset: string): boolean {
    return this.vertexOf(asset).nodes.some((name) => hasUnindexedColumnLinks(this.db, name, this.view));
  }

  vertexOf(name: string): Vertex {
    const vertex = this.assets.get(name) ?? this.graph.vertices.start(name);
    this.assets.set(name, vertex).set(vertex.urn, vertex);
    return vertex;
  }

  private urnOf(vertex: Vertex): string {
    this.assets.set(vertex.urn, vertex);
    return vertex.urn;
  }

  private columnAt(asset: string, end: string): string | undefined {
    return isColumn(end) ? this.graph.vertices.columnsOf(asset).nameOf(fieldPathOf(end)) : undefined;
  }
}

/** The model links a dataset as a whole to each column that it reads. That says nothing new where the column it feeds is known. */
function withoutEchoes(rows: readonly LinkRow[], direction: LineageDirection): LinkRow[] {
  const [read, fed] = direction === 'downstream' ? (['near', 'far'] as const) : (['far', 'near'] as const);
  const keyOf = (row: LinkRow): string => `${row.owner} ${row[read]}`;
  const exact = new Set(rows.filter((row) => isColumn(row[fed])).map(keyOf));
  return rows.filter((row) => isColumn(row[fed]) || !exact.has(keyOf(row)));
}
