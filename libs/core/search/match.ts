import { EVERYTHING } from './keys.js';

/** A query of the full-text index: a key, or a phrase, or a combination. It is never built from text as typed. */
export type Match = string | (Shape & { readonly text: string });

type Shape =
  | { readonly kind: 'phrase' | 'prefixPhrase'; readonly terms: readonly string[] }
  | { readonly kind: 'all' | 'any'; readonly parts: readonly Match[] }
  | { readonly kind: 'without'; readonly kept: Match; readonly dropped: Match };

/** A key that no document has. */
export const NOTHING = '_none';

/** In the usual notation, with quotation marks, `*`, AND, OR and NOT. Equal texts mean equal matches. */
export function textOf(match: Match): string {
  return typeof match === 'string' ? match : match.text;
}

export function phrase(terms: readonly string[]): Match {
  return { kind: 'phrase', terms, text: `"${terms.join(' ')}"` };
}

/** Its last term need only start a term. */
export function prefixPhrase(terms: readonly string[]): Match {
  return { kind: 'prefixPhrase', terms, text: `"${terms.join(' ')}"*` };
}

export function allOf(matches: readonly Match[]): Match {
  return combine(matches, 'all', EVERYTHING, NOTHING);
}

export function anyOf(matches: readonly Match[]): Match {
  return combine(matches, 'any', NOTHING, EVERYTHING);
}

export function without(kept: Match, dropped: Match): Match {
  if (dropped === NOTHING) return kept;
  return { kind: 'without', kept, dropped, text: `(${textOf(kept)} NOT ${textOf(dropped)})` };
}

function combine(matches: readonly Match[], kind: 'all' | 'any', neutral: string, absorbing: string): Match {
  const byText = new Map(matches.map((match) => [textOf(match), match]));
  byText.delete(neutral);
  if (byText.has(absorbing)) return absorbing;
  const parts = [...byText.values()];
  if (parts.length <= 1) return parts[0] ?? neutral;
  return { kind, parts, text: `(${[...byText.keys()].join(kind === 'all' ? ' AND ' : ' OR ')})` };
}
