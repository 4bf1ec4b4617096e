import type { Database } from 'better-sqlite3';
import { columnName } from '#base/columns';
import { fieldPathOf, parentOf } from '#core/indexing';
import { statement } from '../statements.js';
import { AssetColumns } from './asset-columns.js';
import { assetFinder, nodeOf, type HintedName, type Name, type Names } from './asset-names.js';
import { inLineage, type View } from './visibility.js';

/** Stands for a URN that the replica does not know. No row has it. */
const NO_NODE = -1;

const IS_VISIBLE = `SELECT 1 FROM nodes n WHERE n.id = @node AND ${inLineage('n')}`;

/** What a walk takes as one node: an entity or a column in all its spellings, and with `merge` under all its asset's names. */
export interface Vertex {
  readonly urn: string;
  /** Only with `merge`. */
  readonly names?: readonly string[];
  /** The rows of `nodes` whose edges are this vertex's. */
  readonly nodes: readonly Name[];
}

/** Gives one object for each vertex, from any of its nodes. It lives as long as one query. */
export class Vertices {
  private readonly byNode = new Map<number, Vertex>();
  private readonly columnsByEntity = new Map<string, AssetColumns>();
  private readonly namesOf: (node: HintedName) => Names;

  constructor(
    private readonly db: Database,
    private readonly view: View,
    private readonly merge = false,
  ) {
    this.namesOf = merge ? assetFinder(db, view) : (node) => [node];
  }

  /** One may ask about a soft-deleted entity. One that is gone for good has no lineage. */
  start(urn: string): Vertex {
    const node = this.nodeOf(urn);
    const view = { ...this.view, withRemoved: 1 };
    if (parentOf(urn) !== undefined) return this.column(urn, view);
    return this.isVisible(node, view) ? this.entity(node) : { urn, nodes: [], ...(this.merge && { names: [urn] }) };
  }

  /** Of a node that the view shows. */
  of(node: HintedName): Vertex {
    return (
      this.byNode.get(node.id) ??
      (parentOf(node.urn) === undefined ? this.entity(node) : this.column(node.urn, this.view))
    );
  }

  columnsOf(entity: string): AssetColumns {
    const known = this.columnsByEntity.get(entity);
    if (known) return known;
    const names = this.namesOf(this.nodeOf(entity));
    const columns = new AssetColumns(this.db, this.view, names);
    for (const { urn } of names) this.columnsByEntity.set(urn, columns);
    return columns;
  }

  private entity(node: HintedName): Vertex {
    const nodes = this.namesOf(node);
    return this.remember({ urn: nodes[0].urn, nodes, ...(this.merge && { names: nodes.map(({ urn }) => urn) }) });
  }

  /** Unmerged, a column keeps the spelling by which it is first met, unless that is in another case than its schema's. */
  private column(urn: string, view: View): Vertex {
    const path = fieldPathOf(urn);
    const columns = this.columnsOf(parentOf(urn) ?? '');
    const nodes = columns.nodesOf(path).filter((node) => this.isVisible(node, view));
    if (!this.merge && columns.nameOf(path) === columnName(path)) return this.remember({ urn, nodes });
    const names = columns.urnsOf(path);
    return this.remember({ urn: names[0], nodes, ...(this.merge && { names }) });
  }

  private remember(vertex: Vertex): Vertex {
    for (const { id } of vertex.nodes) this.byNode.set(id, vertex);
    return vertex;
  }

  private nodeOf(urn: string): Name {
    return nodeOf(this.db, urn) ?? { id: NO_NODE, urn };
  }

  private isVisible({ id }: Name, view: View): boolean {
    return statement(this.db, IS_VISIBLE).get({ ...view, node: id }) !== undefined;
  }
}
