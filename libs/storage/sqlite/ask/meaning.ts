import { entityTypeOf } from '#base/urn';
import { URN } from '#core/indexing';
import { checkInterrupt } from '../interrupt.js';
import { FIELDS, IS_ASSET } from '../search/expressions.js';
import type { SqlSession } from '../search/session.js';
import { fieldPath, sql } from '../search/sql.js';
import type { Positions } from './positions.js';
import { storedVectors } from './vector-file.js';

/** A question as a model read it, and the file with what the same model made of the catalog. */
export interface Meaning {
  readonly vector: Float32Array;
  readonly path: string;
}

/** An asset scores from this many standard deviations above the mean similarity, and this much for each one more. */
const [THRESHOLD, POINTS] = [1, 1.5];

/** Their columns are those of the tables that they read, so their vectors can tell of hidden ones. */
const WITH_INPUT_COLUMNS = ['chart', 'dashboard'];

/**
 * What each asset scores for being near the question, by its nearest name. Models spread their similarities differently, so these
 * are measured against each other.
 */
export function meaningOf(
  session: SqlSession,
  population: Positions,
  { vector, path }: Meaning,
): { points: Float32Array; unembedded: number } {
  const names = sql`iif(${IS_ASSET}, ${FIELDS} -> ${fieldPath(URN)}, NULL)`;
  const positions = new Map<string, number>();
  const rows = session.rows<[number, string, string | null]>(
    session.select(sql`d.id, d.urn, ${names}`, population.hits),
  );
  for (const [id, urn, all] of rows)
    for (const name of all === null ? [urn] : (JSON.parse(all) as string[]))
      positions.set(name, population.positionOf(id));

  const nearness = new Float32Array(population.limit).fill(-Infinity);
  let withheld = 0;
  for (const [urn, stored] of storedVectors(path)) {
    checkInterrupt();
    const at = positions.get(urn);
    if (at === undefined) continue;
    if (session.hidesReferences && WITH_INPUT_COLUMNS.includes(entityTypeOf(urn))) withheld++;
    else nearness[at] = Math.max(nearness[at] ?? -Infinity, cosine(vector, stored));
  }

  const known = nearness.filter(Number.isFinite);
  const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
  const deviation = Math.sqrt(known.reduce((sum, value) => sum + (value - mean) ** 2, 0) / known.length);
  return {
    points: nearness.map((value) => (deviation > 0 ? POINTS * Math.max(0, (value - mean) / deviation - THRESHOLD) : 0)),
    unembedded: population.size - known.length - withheld,
  };
}

/** The question's vector has length 1. */
function cosine(question: Float32Array, stored: Int8Array): number {
  let [product, squares] = [0, 0];
  for (let at = 0; at < stored.length; at++) {
    const value = stored[at] ?? 0;
    product += value * (question[at] ?? 0);
    squares += value * value;
  }
  return product / Math.sqrt(squares || 1);
}
