import { appendTo } from '#base/multimap';
import { partsOf } from '#base/urn';
import {
  analyse,
  ENTITY_TYPE,
  PLACE,
  URN,
  URN_CHANNEL,
  type Channel,
  type Lookup,
  type SearchDocument,
} from '#core/indexing';
import { EVERYTHING, keysOfName, looseForm, looseKey, presenceKey, valueKey } from './keys.js';

/** Longer partial words are looked up by this many of their first characters. */
const MAX_PREFIX_LENGTH = 16;

/** Stands before and after each value, so that no phrase spans two, and one can ask for a whole value. */
export const GAP = '_';

/** A document as the full-text index takes it: terms with spaces between them. `onTerm` sees each searchable term. */
export function postingsOf(document: SearchDocument, onTerm: (term: string) => void): string {
  let [ordered, unordered] = [GAP, ''];
  const starts = new Map<Channel['mark'], string[]>();
  const add = (value: string, words?: Channel, prefixes?: Channel): void => {
    const { terms, joined } = analyse(value);
    if (terms.length === 0) return;
    if (prefixes) {
      for (const term of terms) appendTo(starts, prefixes.mark, term);
      for (const word of joined) if (/^[a-z]+$/.test(word)) appendTo(starts, prefixes.mark, word);
    }
    if (!words) return;
    const separator = ` ${words.mark}`;
    for (const term of terms) {
      ordered += separator + term;
      onTerm(term);
    }
    ordered += ` ${GAP}`;
    for (const word of joined) {
      unordered += separator + word;
      onTerm(word);
    }
  };
  for (const { source, values } of document.texts)
    if (source.words ?? source.prefixes) for (const value of values) add(value, source.words, source.prefixes);
  for (const part of partsOf(document.urn))
    if (!document.texts.some(({ source, values }) => source.words && values[0] === part)) add(part, URN_CHANNEL);
  for (const [mark, terms] of starts) unordered += prefixesOf(mark, terms);
  return `${ordered}${unordered} ${keysOf(document)}`;
}

/** Whether a term is a word that a typo could be corrected from or to. */
export function isSpellable(term: string): boolean {
  return /^\p{L}{3,30}$/u.test(term);
}

export function prefixOf(term: string, length = MAX_PREFIX_LENGTH): string {
  return term.slice(0, length).toWellFormed();
}

/** In order, a term shares with no earlier one a longer start than with its neighbour. */
function prefixesOf(mark: string, terms: string[]): string {
  const separator = ` ${mark}`;
  let prefixes = '';
  let previous = '';
  for (const term of terms.sort()) {
    const longest = Math.min(term.length, MAX_PREFIX_LENGTH);
    let shared = 0;
    while (shared < longest && term[shared] === previous[shared]) shared++;
    for (let length = shared + 1; length <= longest; length++) prefixes += separator + prefixOf(term, length);
    previous = term;
  }
  return prefixes;
}

function keysOf({ fields, names, texts, derived, properties }: SearchDocument): string {
  let keys = EVERYTHING;
  for (const name of names) keys += ` ${keysOfName(name).join(' ')}`;
  for (const field of [URN, ENTITY_TYPE, PLACE, ...derived])
    keys += ` ${valueKey(field, fields.get(field)?.[0] ?? '')}`;
  for (const { source, values } of texts) keys += keysOfField(source.leaf.fieldName, source.lookup, values);
  for (const field of properties) keys += keysOfField(field, 'looseKeys', fields.get(field) ?? []);
  return keys;
}

function keysOfField(field: string, lookup: Lookup, values: readonly string[]): string {
  let keys = ` ${presenceKey(field)}`;
  if (lookup === 'words') return keys;
  for (const value of values) {
    keys += ` ${valueKey(field, value)}`;
    const loose = lookup === 'looseKeys' ? looseForm(value) : value;
    if (loose !== value) keys += ` ${looseKey(field, loose)}`;
  }
  return keys;
}
