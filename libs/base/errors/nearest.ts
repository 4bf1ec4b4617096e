import { distance } from 'fastest-levenshtein';

/** The candidate that is closest to a mistyped name, ignoring case. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  const typed = name.slice(0, 100).toLowerCase();
  let best: string | undefined;
  let least = Infinity;
  for (const candidate of candidates) {
    const known = candidate.toLowerCase();
    // Leaving out part of a name is a likelier slip than getting as many letters wrong.
    const edits = distance(typed, known) / (typed.length > 2 && known.includes(typed) ? 4 : 1);
    if (edits < least) [best, least] = [candidate, edits];
  }
  return best;
}

/** A sentence to append to an error, with its leading space; empty if there is no candidate. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const match = nearest(name, candidates);
  return match === undefined ? '' : ` Did you mean "${match}"?`;
}
