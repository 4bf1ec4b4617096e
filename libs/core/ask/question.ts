import { stemmer } from 'stemmer';
import { Failure, LIMITS } from '#base/errors';
import { inflections, isUnspaced, wordsOf, type Term, type Word } from '#core/indexing';

/** One thing that a question is about. */
export interface Topic {
  /** Folded. In a script without spaces, two neighbouring characters with a space between them. */
  readonly term: string;
  /** The terms that mean just this: its singular and plural, and it written together with the word before or after. */
  readonly spellings: readonly string[];
  /** 1, or less for a word that more often says how to answer than what about. */
  readonly weight: number;
}

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** English articles, pronouns, auxiliaries, prepositions, conjunctions and quantifiers. */
const GRAMMAR =
  setOf(`a about above after again all also am an and any are as at be been before being below between both but
  by can could did do does doing down during each either every few fewer for from had has have having he her here him his how i
  if in into is it its just least less many me more most much my neither no nor not of off on once only or other our out over
  own per please s same she should so some such t than that the their them then there these they this those through to too under
  until up us very was we were what when where whether which while who whom whose why will with without would you your`);

/** Requests, arithmetic, sorting, and what any catalog holds. They still count a little, since a column may be called `total`. */
const MANNER = setOf(`show list find give return tell get display need want look looking
  count number total average sum maximum minimum max min highest lowest largest smallest greatest top different distinct
  ordered sort sorted ascending descending alphabetical
  table tables dataset datasets column columns data information contain contains hold holds stored`);
const MANNER_WEIGHT = 0.3;

/** `order` is a thing that shops have, but for "order by", "in order of" and "descending order". */
const SORTING = /\border (by|of)\b|\b(in|ascending|descending|alphabetical|reverse) order\b/i;

/** Each once, however often and in whatever form the question has it. Throws an `invalid` failure if there are too many. */
export function topicsOf(question: string): Topic[] {
  const isShouted = question === question.toUpperCase();
  const isAcronym = ({ start, end }: Term): boolean => !isShouted && /^[A-Z]{2,}$/.test(question.slice(start, end));
  const counts = (unit: Term | undefined): unit is Term => !!unit && (!GRAMMAR.has(unit.text) || isAcronym(unit));
  const isManner = (term: string): boolean => MANNER.has(term) || (term === 'order' && SORTING.test(question));
  const units = wordsOf(question).flatMap(unitsOf);
  const together = (first: Term | undefined, second: Term | undefined): string[] =>
    counts(first) && counts(second) && !isUnspaced(first.text) && !isUnspaced(second.text)
      ? inflections(first.text + second.text)
      : [];

  const topics = new Map<string, Topic>();
  for (const [at, unit] of units.entries()) {
    if (!counts(unit)) continue;
    const stem = stemmer(unit.text);
    const known = topics.get(stem);
    const spellings = [...inflections(unit.text), ...together(units[at - 1], unit), ...together(unit, units[at + 1])];
    topics.set(stem, {
      term: known?.term ?? unit.text,
      spellings: [...new Set([...(known?.spellings ?? []), ...spellings])],
      weight: Math.max(known?.weight ?? 0, isManner(unit.text) ? MANNER_WEIGHT : 1),
    });
  }
  if (topics.size > LIMITS.questionWords)
    throw new Failure(
      'invalid',
      `the question has ${topics.size} different words, and the limit is ${LIMITS.questionWords}: shorten it`,
    );
  return [...topics.values()];
}

/** What is matched of a word: its parts, or in a script without spaces each two characters in a row. */
export function unitsOf({ text, parts }: Word): readonly Term[] {
  if (parts.length < 2 || !isUnspaced(text)) return parts;
  return parts.flatMap((first, at) => {
    const second = parts[at + 1];
    return second ? [{ text: `${first.text} ${second.text}`, start: first.start, end: second.end }] : [];
  });
}
