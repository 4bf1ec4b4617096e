import { fold, isProse, NUMBER, termsOf } from '#core/indexing';
import { hashOf, MAX_SORTED_LENGTH, plainForm } from '#core/search';
import { SORT_BUCKETS } from './mapping.js';

// The values of all fields share one term dictionary, each behind its field's name and a mark for its form. So a prefix, a wildcard
// or a range reads only that field's part of it, and the mapping does not depend on the model.

export const FORMS = {
  /** Folded, where that is also how it is shown. */
  either: '=',
  /** Folded, and its `plainForm`, where the two differ. */
  stored: 's',
  plain: 'p',
  /** Of prose: its terms, each between spaces. */
  words: 'w',
  number: 'n',
  /** As it is, or as it is sorted. */
  text: 't',
  /** It has no text, and says that each of the field's values is a number. */
  onlyNumbers: '#',
} as const;
export type Form = keyof typeof FORMS;

/** Lucene takes terms of up to 32,766 bytes, and a UTF-16 unit needs at most three. */
const MAX_TERM_LENGTH = 10_000;

export function valueTerm(field: string, form: Form, text = ''): string {
  return `${field}\0${FORMS[form]}${text}`;
}

export function fitsInTerm(term: string): boolean {
  return term.length <= MAX_TERM_LENGTH;
}

/** What filters compare. */
export function valueTerms(field: string, values: readonly string[]): string[] {
  const terms: string[] = [];
  for (const value of values) {
    const [stored, plain] = [fold(value), fold(plainForm(field, value))];
    if (stored === plain) terms.push(valueTerm(field, 'either', stored));
    else terms.push(valueTerm(field, 'stored', stored), valueTerm(field, 'plain', plain));
    if (isProse(field)) terms.push(valueTerm(field, 'words', spacedTerms(value)));
  }
  if (!values.every((value) => NUMBER.test(value))) return terms;
  const numbers = values.map((value) => valueTerm(field, 'number', sortableNumber(value)));
  return [...terms, ...numbers, valueTerm(field, 'onlyNumbers')];
}

export function spacedTerms(text: string): string {
  return ` ${termsOf(text).join(' ')} `;
}

/** The bits of a double, arranged so that the texts are in the order of the numbers. */
export function sortableNumber(text: string): string {
  const bytes = Buffer.alloc(8);
  const number = parseFloat(text) || 0;
  bytes.writeDoubleBE(Math.abs(number));
  if (number < 0) return `-${Buffer.from(bytes.map((byte) => ~byte)).toString('hex')}`;
  return `0${bytes.toString('hex')}`;
}

export function sortableText(text: string): string {
  if (text.length <= MAX_SORTED_LENGTH) return fold(text);
  return fold([...text.slice(0, 2 * MAX_SORTED_LENGTH)].slice(0, MAX_SORTED_LENGTH).join(''));
}

export function sortBucketOf(field: string): string {
  return `b${numberFor(field) % SORT_BUCKETS}`;
}

/** Scripts read a number several times faster than a keyword. */
export function numberFor(name: string): number {
  return hashOf(name).high >>> 1;
}

/** A dot would make it a path. */
export function facetKeyOf(field: string): string {
  return encodeURIComponent(field).replaceAll('.', '%2E');
}
