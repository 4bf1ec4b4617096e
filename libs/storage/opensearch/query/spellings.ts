import { Failure } from '#base/errors';
import { isSpellable } from '#core/search';
import { wildcard, type Query } from './dsl.js';
import type { Send } from './requests.js';

// The words of all documents, whoever may read them: they only propose. So these requests are the same for every caller, and
// OpenSearch's request cache answers a repeated one.

const MAX_WORDS = 50_000;

export async function spellingsHolding(send: Send, part: string): Promise<string[]> {
  return isSpellable(part) ? wordsLike(send, part, wildcard('spellings', `*${part}*`), `.*${part}.*`) : [];
}

/** A fuzzy query counts a swap as one edit. The term suggester would be quicker, but takes no second edit beside a wrong first letter. */
export async function spellingsNear(send: Send, word: string, maxEdits: number): Promise<string[]> {
  if (!isSpellable(word)) return [];
  const letters = [...word];
  const anyBut = (known: number): string =>
    `.{${Math.max(0, letters.length - known - maxEdits)},${letters.length - known + maxEdits}}`;
  const query = { fuzzy: { spellings: { value: word, fuzziness: maxEdits, rewrite: 'constant_score' } } };
  return wordsLike(send, word, query, `${letters[0]}${anyBut(1)}|${anyBut(2)}${letters.slice(-2).join('')}`);
}

/** The words of the query's documents that fit a regular expression. A spellable word has only letters, so it adds no syntax to that. */
async function wordsLike(send: Send, word: string, query: Query, include: string): Promise<string[]> {
  const aggs = { words: { terms: { field: 'spellings', include, size: MAX_WORDS } } };
  const { words } = (await send({ query, size: 0, aggs })).aggregations;
  if (words?.sum_other_doc_count)
    throw new Failure(
      'tooLarge',
      `more than ${MAX_WORDS} words are like "${word}", which is the limit on OpenSearch: give a longer word`,
    );
  return (words?.buckets.map(({ key }) => key) ?? []).sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
}
