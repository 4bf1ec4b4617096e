import type { SearchDocument } from './document.js';
import { EVERYTHING, hasLooseKey, keysOfName, looseForm, looseKey, presenceKey, valueKey } from './keys.js';
import type { Channel, SearchSchema } from './schema.js';
import { isUnspaced, wordsOf, type Word } from './words.js';

/** Longer partial words are looked up by this many of their first characters. */
export const MAX_PREFIX_LENGTH = 16;

/** Stands between values, so that no phrase spans two. */
const GAP = '_';

/** A document as the full-text index takes it: terms with spaces between them. `onTerm` sees each searchable term. */
export function postingsOf(schema: SearchSchema, document: SearchDocument, onTerm: (term: string) => void): string {
  let ordered = '';
  const unordered = new Set<string>();
  const addWords = ({ mark }: Channel, words: readonly Word[]): void => {
    for (const { text, parts } of words) {
      for (const part of parts) {
        ordered += `${mark}${part.text} `;
        onTerm(part.text);
      }
      if (parts.length > 1 && !isUnspaced(text)) unordered.add(mark + text);
    }
    ordered += `${GAP} `;
  };
  addWords(schema.urnChannel, wordsOf(document.urn));
  for (const { source, values } of document.texts) {
    if (!source.words && !source.prefixes) continue;
    for (const value of values) {
      const words = wordsOf(value);
      if (source.words) addWords(source.words, words);
      if (source.prefixes) addPrefixes(unordered, source.prefixes, words);
    }
  }
  return `${ordered}${[...unordered].join(' ')} ${keysOf(schema, document)}`;
}

export function prefixOf(term: string, length = MAX_PREFIX_LENGTH): string {
  return term.slice(0, length).toWellFormed();
}

function addPrefixes(terms: Set<string>, { mark }: Channel, words: readonly Word[]): void {
  const add = (term: string): void => {
    for (let length = Math.min(term.length, MAX_PREFIX_LENGTH); length > 0; length--) {
      const prefix = mark + prefixOf(term, length);
      if (terms.has(prefix)) return;
      terms.add(prefix);
    }
  };
  for (const { text, parts } of words) {
    for (const part of parts) add(part.text);
    if (parts.length > 1 && /^[a-z]+$/.test(text)) add(text);
  }
}

function keysOf(schema: SearchSchema, { fields, names }: SearchDocument): string {
  let keys = `${EVERYTHING} ${names.flatMap(keysOfName).join(' ')}`;
  for (const [name, values] of fields) {
    const field = schema.fields.get(name);
    keys += ` ${presenceKey(name)}`;
    for (const value of values) {
      keys += ` ${valueKey(name, value)}`;
      if (!hasLooseKey(field, '')) continue;
      const loose = looseForm(value);
      if (loose !== value && hasLooseKey(field, loose)) keys += ` ${looseKey(name, loose)}`;
    }
  }
  return keys;
}
