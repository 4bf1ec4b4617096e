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
  readonly urns: readonly string[];
  readonly schemas: readonly string[];
  /** Its columns that look like keys, such as `customer_id`. */
  readonly keys: ReadonlySet<string>;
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
  const linked = new Set(links.flatMap(([a, b]) => [`${a} ${b}`, `${b} ${a}`]));
  const closeness = (a: Placed, b: Placed): number => {
    if (linked.size > 0 && a.urns.some((one) => b.urns.some((other) => linked.has(`${one} ${other}`)))) return JOINED;
    if (!a.schemas.some((schema) => b.schemas.includes(schema))) return 0;
    return [...a.keys].some((key) => b.keys.has(key)) ? JOINED : IN_SAME_SCHEMA;
  };
  const all = candidates.map(placed);
  return all
    .map((one) => {
      const neighbours = all.map((other) => ({ points: other.points, share: closeness(one, other) }));
      const gain = gainFrom(
        neighbours.filter(({ share }) => share > 0),
        one.points,
      );
      return { fields: one.fields, urn: one.urns[0] ?? '', score: one.weight * (sum(one.points) + gain) };
    })
    .sort((a, b) => b.score - a.score || (a.urn < b.urn ? -1 : 1));
}

function gainFrom(neighbours: readonly { points: readonly number[]; share: number }[], own: readonly number[]): number {
  let [covered, total] = [own, 0];
  for (let taken = 0; taken < MAX_NEIGHBOURS; taken++) {
    let best = { points: covered, gain: 0 };
    for (const { points, share } of neighbours) {
      const gain = share * sum(points.map((value, at) => Math.max(0, value - (covered[at] ?? 0))));
      if (gain > best.gain) best = { points, gain };
    }
    total += best.gain;
    covered = covered.map((value, at) => Math.max(value, best.points[at] ?? 0));
  }
  return total;
}

function placed(candidate: Candidate): Placed {
  const { fields } = candidate;
  const urns = fields.get(URN) ?? [];
  const keys = columnsIn(fields)
    .map(termsOf)
    .filter((terms) => terms.length > 1 && KEY_ENDINGS.has(terms.at(-1) ?? ''));
  return {
    ...candidate,
    urns,
    schemas: [...(fields.get('container') ?? []), ...urns.flatMap(schemaOf)],
    keys: new Set(keys.map((terms) => terms.join(''))),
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
