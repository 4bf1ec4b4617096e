export function pluralOf(noun: string): string {
  if (/[^aeiou]y$/.test(noun)) return `${noun.slice(0, -1)}ies`;
  return /(s|x|ch|sh)$/.test(noun) ? `${noun}es` : `${noun}s`;
}

/** Puts a count before its noun. `many` is for what `pluralOf` cannot make, such as "files are". */
type Counted = (count: number, one: string, many?: string) => string;

export function countedWith(format: (count: number) => string): Counted {
  return (count, one, many = pluralOf(one)) => `${format(count)} ${count === 1 ? one : many}`;
}

/** In bare digits, which a program can read back. */
export const counted = countedWith(String);
