import { fold, type SearchSchema } from '#core/indexing';
import { all, ALL, any, literal, NONE, not, wildcard, type Query } from './dsl.js';

/** What the index can say of a test. `passing` is right for every document but the `doubtful`, which must be read. */
export interface Verdict {
  readonly passing: Query;
  readonly doubtful: Query;
}

/** Lucene turns a pattern into an automaton, which grows with its length, and may double with each `?`. */
const [MAX_PATTERN_LENGTH, MAX_SINGLES] = [200, 4];

/** A pattern of `wildcardTest` in Lucene's syntax. */
export function lucenePattern(pattern: string): string {
  return fold(pattern).replace(/\\(.)|./gsu, (token, plain?: string) =>
    token === '*' || token === '?' ? token : literal(plain ?? token),
  );
}

export function isAffordable(pattern: string): boolean {
  return pattern.length <= MAX_PATTERN_LENGTH && pattern.split('?').length <= MAX_SINGLES + 1;
}

/** Letters that a value must hold, folded, to have a word that fits a pattern. It may be empty. */
export function longestPiece(pattern: string): string {
  const pieces: string[] = fold(pattern).match(/[a-z\d]{1,64}/g) ?? [];
  return pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest), '');
}

/** A term that fits settles it. A name such as `fct_orders` may fit too, though none of its terms does. */
export function patternVerdict({ channels }: SearchSchema, written: string): Verdict {
  const [pattern, piece] = [lucenePattern(written), longestPiece(written)];
  const marks = channels.filter(({ searched, prefixes }) => searched && !prefixes).map(({ mark }) => mark);
  const passing = isAffordable(pattern) ? any(marks.map((mark) => wildcard('terms', mark + pattern))) : NONE;
  const holding = piece === '' ? ALL : any([wildcard('values', `*${piece}*`), { exists: { field: 'overlong' } }]);
  return { passing, doubtful: all(holding, not(passing)) };
}
