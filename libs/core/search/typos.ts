import { distance } from 'fastest-levenshtein';
import type { Selection } from '#core/catalog';
import { FIELD_PATHS, isUnspaced, type QueryText, type Term } from '#core/indexing';
import { beginsColumn, columnBegun } from './column-match.js';
import { allOf, anyOf, type Match } from './match.js';
import { isSpellable } from './postings.js';
import { select, type Selected } from './selection.js';
import { NOT_REMOVED } from './hits.js';
import type { Session } from './session.js';
import { spellingMatch, termMatch } from './term-match.js';

const MIN_TYPO_LENGTH = 4;
const TWO_EDITS_FROM_LENGTH = 7;
const MAX_TYPOS = 3;
const MAX_HOLDERS = 8;
/** Enough to tell a common word from a rare one. */
const MAX_COUNTED = 100;

/**
 * The text with its misspelt or unfinished words replaced, if that finds something. A word that the caller could find elsewhere, under
 * another filter or among the soft-deleted, is not misspelt. The shared spellings only propose candidates: each must be in
 * a document that the caller may read.
 */
export function correctedText(session: Session, selection: Selection, selected: Selected): string | undefined {
  if (selected.hasOperators) return undefined;
  for (const guess of [completedColumnName, respelled]) {
    const text = guess(session, selected);
    if (text !== undefined && session.count(select(session, { ...selection, text }).hits, 1) > 0) return text;
  }
  return undefined;
}

/** `customer_i` is the start of `customer_id`. A lone word is left to its spellings, which find all that it starts. */
function completedColumnName(session: Session, { text, narrowing }: Selected): string | undefined {
  if (spacedTerms(text).length < 2 || /\s/.test(text.name) || text.phrases.length > 0) return undefined;
  const hits = { match: allOf([beginsColumn(text.name), narrowing]), conditions: [NOT_REMOVED] };
  const [fields] = session.documents(hits, { only: [FIELD_PATHS], max: 1 });
  const column = fields && columnBegun(fields, text.name);
  return column ? text.typed.replace(text.name, () => column) : undefined;
}

function respelled(session: Session, { text, narrowing }: Selected): string | undefined {
  const { schema } = session;
  const terms = spacedTerms(text);
  const typos = terms.filter((term) => isUnknown(session, term));
  if (typos.length === 0 || typos.length > MAX_TYPOS || !typos.every(isCorrectable)) return undefined;

  const context = [
    narrowing,
    ...terms.filter((term) => !typos.includes(term)).map((term) => termMatch(schema, term.text)),
  ];
  let corrected = text.typed;
  for (const typo of typos.toReversed()) {
    const [before, after] = [corrected.slice(0, typo.start), corrected.slice(typo.end)];
    const standsAlone = !/\S$/.test(before) && !/^\S/.test(after);
    const holders = spellingsHolding(session, typo.text, allOf(context)).slice(0, standsAlone ? MAX_HOLDERS : 1);
    const maxEdits = typo.text.length >= TWO_EDITS_FROM_LENGTH ? 2 : 1;
    const words = holders.length > 0 ? holders : nearestSpelling(session, typo.text, maxEdits, allOf(context));
    if (words.length === 0) return undefined;
    context.push(anyOf(words.map((word) => termMatch(schema, word))));
    const isCapital = /^\p{Lu}/u.test(corrected.slice(typo.start));
    const cased = words.map((word) => (isCapital ? word.replace(/^./u, (first) => first.toUpperCase()) : word));
    corrected = before + cased.join(' OR ') + after;
  }
  return corrected;
}

/**
 * The text with those of these words replaced that are misspelt. Each is corrected by itself: one document need not have them all.
 * With no other word to confirm a guess, only one edit is allowed, or `workers` would become `orders`.
 */
export function respelledApart(
  session: Session,
  text: QueryText,
  words: readonly string[],
  narrowing: Match,
): string | undefined {
  const typos = spacedTerms(text).filter(
    (term) => words.includes(term.text) && isCorrectable(term) && isUnknown(session, term),
  );
  if (typos.length > MAX_TYPOS) return undefined;
  let corrected = text.typed;
  for (const { text: typo, start, end } of typos.toReversed()) {
    const [word] = nearestSpelling(session, typo, 1, narrowing);
    if (word !== undefined) corrected = corrected.slice(0, start) + word + corrected.slice(end);
  }
  return corrected === text.typed ? undefined : corrected;
}

function isUnknown(session: Session, { text }: Term): boolean {
  return session.count({ match: termMatch(session.schema, text), conditions: [] }, 1) === 0;
}

function isCorrectable({ text }: Term): boolean {
  return text.length >= MIN_TYPO_LENGTH && isSpellable(text);
}

/** Words that were run together, as `vesselpermit` holds `permit`. Those in the most documents come first. */
function spellingsHolding(session: Session, part: string, context: Match): string[] {
  return byUse(session, session.spellingsHolding(part), context);
}

function byUse(session: Session, words: readonly string[], context: Match): string[] {
  return words
    .map((word) => ({ word, count: countWith(session, word, context) }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count)
    .map(({ word }) => word);
}

function spacedTerms({ words }: QueryText): Term[] {
  return words.filter((word) => !isUnspaced(word.text)).flatMap((word) => word.parts);
}

/** The fewest edits win, then the most documents. */
function nearestSpelling(session: Session, typo: string, maxEdits: number, context: Match): string[] {
  const similar = session
    .spellingsNear(typo, maxEdits)
    .filter((word) => word.startsWith(String.fromCodePoint(typo.codePointAt(0) ?? 0)) || word.endsWith(typo.slice(-2)));
  const swaps = new Set(swapsOf(typo));
  const candidates = similar.map((word) => ({ word, edits: swaps.has(word) ? 1 : distance(typo, word) }));
  for (let edits = 1; edits <= maxEdits; edits++) {
    const words = candidates.filter((candidate) => candidate.edits === edits).map(({ word }) => word);
    const [best] = byUse(session, words, context);
    if (best !== undefined) return [best];
  }
  return [];
}

/** Counts the word as it is spelled: as a prefix or a plural, a word out of scope could borrow another's documents. */
function countWith(session: Session, word: string, context: Match): number {
  const match = allOf([spellingMatch(session.schema, word), context]);
  return session.count({ match, conditions: [NOT_REMOVED] }, MAX_COUNTED);
}

/** Two neighbouring letters in the wrong order are one slip, though two edits. */
function swapsOf(word: string): string[] {
  return Array.from(
    { length: word.length - 1 },
    (_, at) => word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2),
  );
}
