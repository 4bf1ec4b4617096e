import { Failure } from '#base/errors';
import { isSpellable } from '#core/search';
import { wildcard } from './dsl.js';
import type { Send } from './requests.js';

// The words of all documents, whoever may read them: they only propose. So these requests are the same for every caller, and
// OpenSearch's request cache answers a repeated one.

const MAX_WORDS = 50_000;
const MAX_SUGGESTIONS = 1000;

export async function spellingsHolding(send: Send, part: string): Promise<string[]> {
  // This also leaves only letters for the two patterns.
  if (!isSpellable(part)) return [];
  const aggs = { words: { terms: { field: 'spellings', include: `.*${part}.*`, size: MAX_WORDS } } };
  const { words } = (await send({ query: wildcard('spellings', `*${part}*`), size: 0, aggs })).aggregations;
  if (words?.sum_other_doc_count)
    throw new Failure(
      'tooLarge',
      `"${part}" is in more than ${MAX_WORDS} words, which is the limit on OpenSearch: give a longer word`,
    );
  return inOrder(words?.buckets.map(({ key }) => key) ?? []);
}

/** The suggester walks the term dictionary, and reads no document. It counts a swap as one edit. */
export async function spellingsNear(send: Send, word: string, maxEdits: number): Promise<string[]> {
  const term = {
    field: 'spellings',
    analyzer: 'keyword',
    suggest_mode: 'always',
    max_edits: maxEdits,
    prefix_length: 0,
    min_word_length: 1,
    max_term_freq: 2 ** 30,
    size: MAX_SUGGESTIONS,
  };
  const { suggest } = await send({ size: 0, suggest: { near: { text: word, term } } });
  return inOrder(suggest.near?.flatMap(({ options }) => options.map(({ text }) => text)) ?? []);
}

function inOrder(words: string[]): string[] {
  return words.sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
}
