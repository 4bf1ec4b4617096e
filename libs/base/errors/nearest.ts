import { distance } from 'fastest-levenshtein';

/** A shorter part is in too many names to point to one. */
const MIN_PART_LENGTH = 3;

/** The candidate that a mistyped name most likely means, ignoring case. Nothing if none is near. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  const typed = name.slice(0, 100).toLowerCase();
  let best: string | undefined;
  let least = Infinity;
  for (const candidate of candidates) {
    const cost = costOfSlip(typed, candidate.toLowerCase());
    if (cost < least) [best, least] = [candidate, cost];
  }
  return best;
}

/** A sentence to append to an error, with its leading space; empty if no candidate is near. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const match = nearest(name, candidates);
  return match === undefined ? '' : ` Did you mean "${match}"?`;
}

/** Infinite where no slip of the hand leads from the known name to the typed one. */
function costOfSlip(typed: string, known: string): number {
  const edits = distance(typed, known);
  // Leaving out part of a name is a likelier slip than getting as many letters wrong.
  if (typed.length >= MIN_PART_LENGTH && known.includes(typed)) return edits / 4;
  const slips = edits === 2 && lettersOf(typed) === lettersOf(known) ? 1 : edits;
  return slips <= Math.ceil(Math.min(typed.length, known.length) / 4) ? slips : Infinity;
}

/** Two swapped letters are two edits, but one slip. */
function lettersOf(name: string): string {
  return [...name].sort().join('');
}
