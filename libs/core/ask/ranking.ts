import { appendTo } from '#base/multimap';
import { entityTypeOf, partsOf } from '#base/urn';
import { termsOf, URN, type Fields } from '#core/indexing';
import { columnsIn, unqualified } from './strength.js';

export interface Candidate {
  readonly fields: Fields;
  /** What it scores for each topic of the question, and for its meaning. */
  readonly points: readonly number[];
  /** Scales its score: less for a deprecated table, or for a tag. */
  readonly weight: number;
}

interface Placed extends Candidate {
  /** Its place among the candidates. */
  readonly order: number;
  readonly urns: readonly string[];
  readonly schemas: readonly string[];
  /** Its columns that look like keys, such as `customer_id`. */
  readonly keys: readonly string[];
}

interface Neighbour {
  readonly points: readonly number[];
  readonly share: number;
}

/** The share of a neighbour's points that a table gains. */
const [IN_SAME_SCHEMA, JOINED] = [0.6, 0.7];
/** Few questions join more than three tables, and a large schema has every word somewhere. */
const MAX_NEIGHBOURS = 2;
const KEY_ENDINGS = new Set(['id', 'key', 'code']);

/** BM25's weight of a word that `count` of `total` assets have. */
export function rarity(count: number, total: number): number {
  return Math.log(1 + (total - count + 0.5) / (count + 0.5));
}

/**
 * Best first. A candidate gains from the neighbours that have what it lacks, so the tables that answer a question together rise
 * together, while copies of one table add nothing to each other. `links` are the pairs that lineage or a foreign key joins.
 */
export function rank(
  candidates: readonly Candidate[],
  links: readonly (readonly [string, string])[],
): { fields: Fields; score: number }[] {
  const all = candidates.map(placed);
  const [byUrn, bySchema] = [new Map<string, Placed[]>(), new Map<string, Placed[]>()];
  for (const one of all) {
    for (const urn of one.urns) appendTo(byUrn, urn, one);
    for (const schema of one.schemas) appendTo(bySchema, schema, one);
  }
  const linked = new Map<string, Placed[]>();
  for (const [a, b] of links) {
    for (const other of byUrn.get(b) ?? []) appendTo(linked, a, other);
    for (const other of byUrn.get(a) ?? []) appendTo(linked, b, other);
  }
  const neighboursOf = (one: Placed): Neighbour[] => {
    const [joined, keys] = [new Set(one.urns.flatMap((urn) => linked.get(urn) ?? [])), new Set(one.keys)];
    return [...new Set([...joined, ...one.schemas.flatMap((schema) => bySchema.get(schema) ?? [])])]
      .sort((a, b) => a.order - b.order)
      .map((other) => ({
        points: other.points,
        share: joined.has(other) || other.keys.some((key) => keys.has(key)) ? JOINED : IN_SAME_SCHEMA,
      }));
  };
  return all
    .map((one) => ({
      fields: one.fields,
      urn: one.urns[0] ?? '',
      score: one.weight * (sum(one.points) + gainFrom(neighboursOf(one), one.points)),
    }))
    .sort((a, b) => b.score - a.score || (a.urn < b.urn ? -1 : 1));
}

function gainFrom(neighbours: readonly Neighbour[], own: readonly number[]): number {
  let [covered, total] = [own, 0];
  for (let taken = 0; taken < MAX_NEIGHBOURS; taken++) {
    let best = { points: covered, gain: 0 };
    for (const { points, share } of neighbours) {
      const gain = share * points.reduce((more, value, at) => more + Math.max(0, value - (covered[at] ?? 0)), 0);
      if (gain > best.gain) best = { points, gain };
    }
    total += best.gain;
    covered = covered.map((value, at) => Math.max(value, best.points[at] ?? 0));
  }
  return total;
}

function placed(candidate: Candidate, order: number): Placed {
  const { fields } = candidate;
  const urns = fields.get(URN) ?? [];
  const keys = columnsIn(fields)
    .map(termsOf)
    .filter((terms) => terms.length > 1 && KEY_ENDINGS.has(terms.at(-1) ?? ''));
  return {
    ...candidate,
    order,
    urns,
    schemas: [...(fields.get('container') ?? []), ...urns.flatMap(schemaOf)],
    keys: keys.map((terms) => terms.join('')),
  };
}

/** Many sources state no container, and only qualify their tables' names. */
function schemaOf(urn: string): string[] {
  if (entityTypeOf(urn) !== 'dataset') return [];
  const [platform, name = '', environment] = partsOf(urn);
  const qualifier = name.slice(0, -unqualified(name).length);
  return qualifier === '' ? [] : [`${platform} ${qualifier} ${environment}`];
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
