import { fold, hasWildcard, termsOf, wildcardTest, withoutNoise } from '#core/indexing';

/** Whether a value has these words in a row, or with wildcards, a word or a joined name such as `fct_orders` that fits them. */
export function wordsTest(pattern: string): (stored: string) => boolean {
  if (!hasWildcard(pattern)) {
    const phrase = ` ${termsOf(pattern).join(' ')} `;
    return (stored) => ` ${termsOf(stored).join(' ')} `.includes(phrase);
  }
  const fits = wildcardTest(pattern, 'word');
  return (stored) => fold(withoutNoise(stored)).split(/\s+/).some(fits) || termsOf(stored).some(fits);
}
