import { LRUCache } from 'lru-cache';
import type { CompiledScope } from '../../read-scope.js';
import type { FacetValue } from '../facets.js';
import { ListColumn, NumberColumn, TextColumn } from './columns.js';
import { PositionSet } from './position-set.js';

/** The columns of `search_documents` that change while a document keeps its id. */
export type Membership = [role: number, twin: string | null, group: string | null];

export type CachedRow = [
  id: number,
  urn: string,
  type: string,
  removed: number,
  weight: number,
  nameTerms: string,
  facetIds: string,
  ...Membership,
];

/** In place of a role: the document was replaced or removed. */
export const GONE = 255;

/** What a document's cluster is: see `search_clusters`. */
export const [NO_CLUSTER, PAIR, LARGER] = [0, 1, 2];

const [UNKNOWN, ADMITTED, REFUSED] = [0, 1, 2];
const MAX_SCOPES = 32;

type Verdicts = Record<'urns' | 'partners', NumberColumn<Uint8Array>>;

/** `search_documents` in memory, in the order of ids. A document's position in that order never changes. */
export class CachedDocuments {
  size = 0;
  readonly ids = new NumberColumn(Float64Array);
  readonly urns = new TextColumn();
  /** Each is an index into `typeNames`. */
  readonly types = new NumberColumn(Uint32Array);
  readonly typeNames: string[] = [];
  readonly byType = new Map<string, PositionSet>();
  readonly removed = new PositionSet();
  readonly weights = new NumberColumn(Float64Array);
  readonly nameTerms = new TextColumn();
  readonly facetIds = new ListColumn();
  readonly facetValues = new Map<number, FacetValue>();
  readonly clusters = new NumberColumn(Uint8Array);
  /** In a pair, the other name. In a larger cluster, its id, a space and the group's key. */
  readonly partners = new TextColumn();
  /** At least that of any document. */
  maxWeight = 0;
  private readonly byRole = new Map<number, PositionSet>();
  private readonly verdicts = new LRUCache<number, Verdicts>({
    max: MAX_SCOPES,
    memoMethod: () => ({ urns: new NumberColumn(Uint8Array), partners: new NumberColumn(Uint8Array) }),
  });

  get lastId(): number {
    return this.size === 0 ? 0 : this.ids.at(this.size - 1);
  }

  append([id, urn, type, removed, weight, nameTerms, facetIds, role, twin, group]: CachedRow): void {
    const position = this.size++;
    if (!this.typeNames.includes(type)) this.typeNames.push(type);
    this.ids.set(position, id);
    this.urns.set(position, urn);
    this.types.set(position, this.typeNames.indexOf(type));
    setUnder(this.byType, type).add(position);
    if (removed) this.removed.add(position);
    this.weights.set(position, weight);
    this.maxWeight = Math.max(this.maxWeight, weight);
    this.nameTerms.set(position, nameTerms);
    this.facetIds.set(position, JSON.parse(`[${facetIds}]`) as number[]);
    this.setMembership(position, [role, twin, group]);
  }

  update(id: number, membership: Membership): void {
    const position = this.positionOf(id);
    if (position < 0) return;
    for (const positions of this.byRole.values()) positions.delete(position);
    this.setMembership(position, membership);
    for (const { partners } of this.verdicts.values()) partners.set(position, UNKNOWN);
  }

  withRole(role: number): PositionSet {
    return setUnder(this.byRole, role);
  }

  /** Of those that it has. Rising ids are found soonest: one lies no further from the last than their difference. */
  addPositions(ids: Float64Array, positions: PositionSet): void {
    const known = this.ids.values;
    let [last, offset] = [0, 0];
    for (let at = 0; at < ids.length; at++) {
      const id = ids[at] ?? 0;
      if (id < (known[last] ?? 0)) last = offset = 0;
      const furthest = Math.min(id - offset, this.size) | 0;
      const position = known[furthest] === id ? furthest : this.positionOf(id, last, furthest);
      if (position < 0) continue;
      if (position !== furthest) offset = id - position;
      positions.add((last = position));
    }
  }

  /** -1 if it has none. */
  positionOf(id: number, low = 0, high = this.size): number {
    const known = this.ids.values;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((known[middle] ?? 0) < id) low = middle + 1;
      else high = middle;
    }
    return known[low] === id ? low : -1;
  }

  /** Whether a caller may read the URN that a column has at a position. A scope is asked once about each. */
  admittedIn(column: keyof Verdicts, { id, admits }: CompiledScope): (position: number) => boolean {
    const [verdicts, texts] = [this.verdicts.memo(id)[column], this[column]];
    return (position) => {
      if (verdicts.at(position) === UNKNOWN) verdicts.set(position, admits(texts.at(position)) ? ADMITTED : REFUSED);
      return verdicts.at(position) === ADMITTED;
    };
  }

  private setMembership(position: number, [role, twin, group]: Membership): void {
    this.withRole(role).add(position);
    this.clusters.set(position, twin !== null ? PAIR : group !== null ? LARGER : NO_CLUSTER);
    this.partners.set(position, twin ?? group ?? '');
  }
}

function setUnder<Key>(sets: Map<Key, PositionSet>, key: Key): PositionSet {
  const set = sets.get(key) ?? new PositionSet();
  sets.set(key, set);
  return set;
}
