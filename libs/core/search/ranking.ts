import { termsOf, type QueryText } from '#core/indexing';
import type { Selected } from './selection.js';

/**
 * What a score is made of. An exact name or URN beats everything. Otherwise the score is the boost of the fields that hold the words,
 * plus how closely the name fits them, times the entity's weight. Each store works it out next to its documents:
 *
 *     closeness = share of the terms that start a word of the name × (3 + min(1, their length / the name's)) + 1 if they are in a row
 *     exact     = EXACT_STEP × steps from the loosest way + 100,000 × min(weight, 1) + 10,000 × prior + closeness
 *     otherwise = weight × (boost of the level + closeness) + prior / 10
 *
 * Without text it is the prior. It depends on the query and the one document alone. With word frequencies in it, as in BM25, every
 * write would move results across a cursor, and scores would tell of entities that the caller may not read.
 */
export type Ranking = Pick<Selected, 'text' | 'plan' | 'narrowing'>;

export const EXACT_STEP = 1_000_000;

const MAX_NAME_TERMS = 32;
const MAX_RANKED_NAME_LENGTH = 200;

/** The terms that a name's closeness is measured to. */
export function rankedTerms(text: QueryText): string[] {
  return termsOf(text.name).slice(0, MAX_NAME_TERMS);
}

/** A name as it is ranked and sorted: its terms, each between spaces. */
export function nameTermsOf(name: string): string {
  return ` ${termsOf(name.slice(0, MAX_RANKED_NAME_LENGTH)).join(' ')} `;
}
