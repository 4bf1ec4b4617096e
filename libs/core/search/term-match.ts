import { inflections, isUnspaced, wordsOf, type Channel, type SearchSchema, type Word } from '#core/indexing';
import { allOf, anyOf, phrase, type Match } from './match.js';
import { prefixOf } from './postings.js';

const MAX_NARROWING_WORDS = 4;
const MIN_PARTIAL_LENGTH = 3;

/** The documents that a search for one term finds. */
export function termMatch({ channels }: SearchSchema, term: string): Match {
  return termIn(
    term,
    channels.filter((channel) => channel.searched),
  );
}

/** The documents that have just this term. */
export function spellingMatch({ channels }: SearchSchema, term: string): Match {
  return phraseIn([term], channels);
}

/** Whether a term also finds the longer words that it starts, in the fields that allow it. */
export function isPartial(term: string): boolean {
  return term.length >= MIN_PARTIAL_LENGTH && !/^\d+$/.test(term);
}

export function wordMatch({ text, parts }: Word, channels: readonly Channel[]): Match {
  const terms = parts.map((part) => part.text);
  if (isUnspaced(text)) return phraseIn(terms, channels);
  return anyOf([allOf(terms.map((term) => termIn(term, channels))), termIn(text, channels)]);
}

function termIn(term: string, channels: readonly Channel[]): Match {
  const [whole, partial] = [inflections(term), isPartial(term) ? [prefixOf(term)] : []];
  return anyOf(
    channels.flatMap(({ mark, prefixes }) => (prefixes ? partial : whole).map((each) => phrase([mark + each]))),
  );
}

export function phraseIn(terms: readonly string[], channels: readonly Channel[]): Match {
  const ordered = channels.filter((channel) => !channel.prefixes);
  return anyOf(ordered.map(({ mark }) => phrase(terms.map((term) => mark + term))));
}

/** At least the documents in which a searched field has this value, in any case. */
export function hasWordsOf({ channels }: SearchSchema, value: string): Match {
  const termsIn = ({ text, parts }: Word): string[] =>
    isUnspaced(text) ? parts.slice(0, MAX_NARROWING_WORDS).map((part) => part.text) : [text];
  return allOf(
    wordsOf(value)
      .slice(-MAX_NARROWING_WORDS)
      .map((word) => phraseIn(termsIn(word), channels)),
  );
}
