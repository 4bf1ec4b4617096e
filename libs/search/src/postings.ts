import { partsOf } from '#urn';
import type { Channel } from './channels.js';
import type { SearchDocument } from './document.js';
import { EVERYTHING, keysOfName, looseForm, looseKey, presenceKey, valueKey } from './keys.js';
import { ENTITY_TYPE, PLACE, URN, URN_CHANNEL } from './schema.js';
import { spellingsOf, type Spelling } from './words.js';

/** Longer partial words are looked up by this many of their first characters. */
const MAX_PREFIX_LENGTH = 16;

/** Stands between values, so that no phrase spans two. */
const GAP = '_';

/** A document as the full-text index takes it: terms with spaces between them. `onTerm` sees each searchable term. */
export function postingsOf(document: SearchDocument, onTerm: (term: string) => void): string {
  let [ordered, joined] = ['', ''];
  const prefixes = new Set<string>();
  const addWords = ({ mark }: Channel, words: readonly Spelling[]): void => {
    for (const { text, terms, unspaced } of words) {
      for (const term of terms) {
        ordered += ` ${mark}${term}`;
        onTerm(term);
      }
      if (terms.length > 1 && !unspaced) joined += ` ${mark}${text}`;
    }
    ordered += ` ${GAP}`;
  };
  for (const { source, values } of document.texts) {
    if (!source.words && !source.prefixes) continue;
    for (const value of values) {
      const words = spellingsOf(value);
      if (source.words) addWords(source.words, words);
      if (source.prefixes) addPrefixes(prefixes, source.prefixes, words);
    }
  }
  for (const part of partsOf(document.urn))
    if (!document.texts.some(({ source, values }) => source.words && values[0] === part))
      addWords(URN_CHANNEL, spellingsOf(part));
  return `${ordered}${joined} ${[...prefixes].join(' ')} ${keysOf(document)}`;
}

export function prefixOf(term: string, length = MAX_PREFIX_LENGTH): string {
  return term.slice(0, length).toWellFormed();
}

function addPrefixes(prefixes: Set<string>, { mark }: Channel, words: readonly Spelling[]): void {
  const add = (term: string): void => {
    for (let length = Math.min(term.length, MAX_PREFIX_LENGTH); length > 0; length--) {
      const known = prefixes.size;
      if (prefixes.add(mark + prefixOf(term, length)).size === known) return;
    }
  };
  for (const { text, terms } of words) {
    for (const term of terms) add(term);
    if (terms.length > 1 && /^[a-z]+$/.test(text)) add(text);
  }
}

function keysOf({ fields, names, texts, derived }: SearchDocument): string {
  let keys = EVERYTHING;
  for (const name of names) keys += ` ${keysOfName(name).join(' ')}`;
  for (const field of [URN, ENTITY_TYPE, PLACE, ...derived])
    keys += ` ${valueKey(field, fields.get(field)?.[0] ?? '')}`;
  for (const { source, values } of texts) {
    const { fieldName } = source.leaf;
    keys += ` ${presenceKey(fieldName)}`;
    if (source.lookup === 'words') continue;
    for (const value of values) {
      keys += ` ${valueKey(fieldName, value)}`;
      const loose = source.lookup === 'looseKeys' ? looseForm(value) : value;
      if (loose !== value) keys += ` ${looseKey(fieldName, loose)}`;
    }
  }
  return keys;
}
