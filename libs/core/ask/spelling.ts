import { stemmer } from 'stemmer';
import type { Topic } from './question.js';

/** The terms that count for a topic, each with how much: up to 1. */
export type Forms = ReadonlyMap<string, number>;

const SAME_STEM = 0.8;
/** `language` in `countrylanguage`, or `dest` for `destination`. */
const PIECE = 0.5;
const MIN_PIECE_LENGTH = 4;
const MIN_ROOT_LENGTH = 3;
const LETTERS = /^\p{L}+$/u;

/** What a word must hold to be among a topic's forms by way of the vocabulary. */
export function rootsOf(topics: readonly Topic[]): string[] {
  return topics
    .flatMap(({ term }) => (LETTERS.test(term) ? rootOf(term, stemmer(term)) : []))
    .filter(({ length }) => length >= MIN_ROOT_LENGTH);
}

/** `vocabulary` is the catalog's words, each with a space on both sides. */
export function formsOf({ term, spellings }: Topic, vocabulary: string): Forms {
  const forms = new Map<string, number>();
  if (LETTERS.test(term)) {
    const stem = stemmer(term);
    const endings = spellings.filter(({ length }) => length >= MIN_PIECE_LENGTH);
    for (let length = MIN_PIECE_LENGTH; length < term.length; length++) forms.set(term.slice(0, length), PIECE);
    for (const word of wordsHolding(rootOf(term, stem), vocabulary)) {
      const starts = stem.length >= MIN_PIECE_LENGTH && word.startsWith(stem);
      if (stemmer(word) === stem) forms.set(word, SAME_STEM);
      else if (starts || endings.some((ending) => word.endsWith(ending))) forms.set(word, PIECE);
    }
  }
  for (const spelling of spellings) forms.set(spelling, 1);
  return forms;
}

/** What all words of a stem start with. That of `country` and `countries` is `countri`. */
function rootOf(term: string, stem: string): string {
  return term.startsWith(stem) && !stem.endsWith('i') ? stem : stem.slice(0, -1);
}

function* wordsHolding(root: string, vocabulary: string): Generator<string> {
  if (root.length < MIN_ROOT_LENGTH) return;
  for (let at = vocabulary.indexOf(root); at !== -1;) {
    const end = vocabulary.indexOf(' ', at);
    yield vocabulary.slice(vocabulary.lastIndexOf(' ', at) + 1, end);
    at = vocabulary.indexOf(root, end);
  }
}
