import type { AssetCheck } from '#core/api';
import { EVERYTHING } from './keys.js';
import { allOf, anyOf, NOTHING, without, type Match } from './match.js';
import type { Rule } from './rules.js';

// Sets of documents, combined. As much as possible stays in the match, which the full-text index answers without reading a row.

/** A set of documents: those that have the match and meet every condition. It is data, which each store compiles. */
export interface Hits {
  readonly match: Match;
  readonly conditions: readonly Condition[];
  /** Set for assets in place of names. It says whether soft-deleted names take part in them. */
  readonly merged?: Merging;
}

export type Merging = 'withRemoved' | 'withoutRemoved';

export type Condition =
  | { readonly kind: 'removed'; readonly is: boolean }
  /** Its URN is one of these. For `anyName`, any of an asset's names will do. */
  | { readonly kind: 'urn' | 'anyName'; readonly urns: readonly string[] }
  | { readonly kind: 'notOfType'; readonly types: readonly string[] }
  | { readonly kind: 'anyMatch'; readonly matches: readonly Match[] }
  /** Its fields pass every rule of some group: see `filterTest`. */
  | { readonly kind: 'filter'; readonly groups: readonly (readonly Rule[])[] }
  /** A searched field has a word that fits: see `patternTest`. */
  | { readonly kind: 'pattern'; readonly pattern: string }
  /** Of a document that has one of these places: browsing shows it at one. */
  | { readonly kind: 'shownAt'; readonly places: readonly string[] }
  /** The stored result of a check that is code. An asset without one has `errored`. */
  | { readonly kind: 'outcome'; readonly check: string; readonly outcomes: readonly AssetCheck['outcome'][] }
  | { readonly kind: 'inAny'; readonly sets: readonly Hits[] }
  | { readonly kind: 'notIn'; readonly set: Hits }
  /** Documents that the session has found before, as its store lists them. */
  | { readonly kind: 'found'; readonly ids: string };

export const NOT_REMOVED: Condition = { kind: 'removed', is: false };

/** An index steps through every branch of an OR for each document, so past this many it is quicker to look each up by itself. */
export const MAX_KEYS = 400;

export function matching(match: Match): Hits {
  return { match, conditions: [] };
}

/** Takes any number of matches. */
export function matchingAny(matches: readonly Match[]): Hits {
  if (matches.length <= MAX_KEYS) return matching(anyOf(matches));
  return { match: EVERYTHING, conditions: [{ kind: 'anyMatch', matches }] };
}

export function intersection(sets: readonly Hits[]): Hits {
  return { match: allOf(sets.map(({ match }) => match)), conditions: sets.flatMap(({ conditions }) => conditions) };
}

export function union(sets: readonly Hits[]): Hits {
  const some = sets.filter(({ match }) => match !== NOTHING);
  if (some.length === 1 && some[0]) return some[0];
  const match = anyOf(some.map((set) => set.match));
  if (some.every(({ conditions }) => conditions.length === 0)) return matching(match);
  return { match, conditions: [{ kind: 'inAny', sets: some }] };
}

export function complement(set: Hits): Hits {
  if (set.conditions.length === 0) return matching(without(EVERYTHING, set.match));
  return { match: EVERYTHING, conditions: [{ kind: 'notIn', set }] };
}

export function urnIn(urns: readonly string[]): Condition {
  return { kind: 'urn', urns };
}

export function meeting(...conditions: Condition[]): Hits {
  return { match: EVERYTHING, conditions };
}

/** Those of the hits that are in the other sets too. They stay names or assets, as they were. */
export function narrowed(hits: Hits, ...others: Hits[]): Hits {
  return { ...hits, ...intersection([hits, ...others]) };
}
