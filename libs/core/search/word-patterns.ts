import {
  fold,
  hasWildcard,
  termsOf,
  URN,
  wildcardTest,
  withoutNoise,
  type Fields,
  type SearchSchema,
} from '#core/indexing';
import { checkInterrupt } from './interrupt.js';

/** What the condition `pattern` means. */
export function patternTest(schema: SearchSchema, pattern: string): (fields: Fields) => boolean {
  const fits = wordsTest(pattern);
  const isSearched = (field: string): boolean => field === URN || schema.fields.get(field)?.searched === true;
  return (fields) => {
    checkInterrupt();
    return [...fields].some(([field, values]) => isSearched(field) && values.some(fits));
  };
}

/** Whether a value has these words in a row, or with wildcards, a word or a joined name such as `fct_orders` that fits them. */
export function wordsTest(pattern: string): (stored: string) => boolean {
  if (!hasWildcard(pattern)) {
    const phrase = ` ${termsOf(pattern).join(' ')} `;
    return (stored) => ` ${termsOf(stored).join(' ')} `.includes(phrase);
  }
  const fits = wildcardTest(pattern, 'word');
  return (stored) => fold(withoutNoise(stored)).split(/\s+/).some(fits) || termsOf(stored).some(fits);
}
