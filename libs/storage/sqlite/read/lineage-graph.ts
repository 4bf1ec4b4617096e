import type { Database, Statement } from 'better-sqlite3';
import { assetOf } from '#base/urn';
import type { LineageDirection } from '#core/catalog';
import { IMPLIED } from '#core/indexing';
import { checkInterrupt, interruptible } from '../interrupt.js';
import { statement } from '../statements.js';
import { namesHint, type HintedName } from './asset-names.js';
import { Vertices, type Vertex } from './vertices.js';
import { holds, inLineage, OWNER_READABLE, present, VIA, type View } from './visibility.js';

/** How an edge to another vertex is stated. Impact gives no edges, and does not read this. */
export interface Hop {
  readonly relationship: string;
  readonly via: string | null;
}

type HopRow = Hop & HintedName;

/** A job that a column edge passes through takes that edge with it when it is deleted. */
const OWNER_PRESENT = `(e.owner = e.source OR EXISTS (
  SELECT 1 FROM nodes o WHERE o.id = e.owner AND (o.id = (SELECT parent FROM nodes WHERE id = e.source) OR ${present('o')})))`;

/** Whether the view shows an edge `e`, its ends aside. */
export const EDGE_SHOWN = `${interruptible('e.id')} AND ${holds('e')} AND ${OWNER_READABLE} AND ${OWNER_PRESENT}`;

/** A dashboard that has lineage repeats its charts' input fields, and is reached through those charts. */
const NOT_THROUGH_CHARTS = `NOT EXISTS (
  SELECT 1 FROM nodes d JOIN edges held ON held.source = d.id
  WHERE d.id = e.source AND d.type = 'dashboard' AND held.flow = 1 AND ${holds('held')})`;

/** `impact` is `merged`, and also links the entities of which only columns are linked. */
export type Reading = 'unmerged' | 'merged' | 'impact';

/** The order makes an answer, a truncated one too, the same on every replica. */
function hopsSql(reading: Reading, direction: LineageDirection): string {
  const [near, far] = direction === 'upstream' ? ['source', 'target'] : ['target', 'source'];
  const columns = [
    'n.id, n.urn',
    ...(reading === 'impact' ? [] : [`e.name AS relationship, ${VIA} AS via`]),
    ...(reading === 'unmerged' ? [] : [`${namesHint('n')} AS hint`]),
  ];
  const along = (from: string, to: string, flow: string): string => `
    SELECT ${columns.join(', ')} FROM edges e JOIN nodes n ON n.id = e.${to}
    WHERE e.${from} = @node AND ${flow} AND ${EDGE_SHOWN} AND ${inLineage('n')}`;
  const backward = along(far, near, 'e.flow = -1');
  if (reading !== 'impact')
    return `${along(near, far, 'e.flow = 1')} UNION ALL ${backward} ORDER BY urn, relationship, via DESC`;
  const forward = along(near, far, `e.flow > 0 AND (e.flow != ${IMPLIED} OR ${NOT_THROUGH_CHARTS})`);
  return `SELECT * FROM (${forward} UNION ALL ${backward}) ORDER BY urn`;
}

/** Lineage as a view shows it: nothing that the caller may not read, or that was deleted at the time. */
export class LineageGraph {
  readonly vertices: Vertices;
  private readonly hops: Record<LineageDirection, Statement<unknown[], HopRow>>;

  constructor(
    db: Database,
    private readonly view: View,
    reading: Reading,
  ) {
    this.vertices = new Vertices(db, view, reading !== 'unmerged');
    this.hops = {
      upstream: statement(db, hopsSql(reading, 'upstream')),
      downstream: statement(db, hopsSql(reading, 'downstream')),
    };
  }

  /** Each vertex one hop away, once. An edge between two names of one vertex is none, but a name may feed itself. */
  hopsFrom(vertex: Vertex, direction: LineageDirection): Map<Vertex, Hop> {
    const hops = new Map<Vertex, Hop>();
    for (const node of vertex.nodes) {
      checkInterrupt();
      for (const row of this.hops[direction].all({ ...this.view, node: node.id })) {
        const next = this.vertices.of(row);
        const joinsNames = next === vertex && assetOf(row.urn) !== assetOf(node.urn);
        if (!joinsNames && !hops.has(next)) hops.set(next, row);
      }
    }
    return hops;
  }
}
