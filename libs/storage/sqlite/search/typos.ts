import { distance } from 'fastest-levenshtein';
import type { Selection } from '#core/catalog';
import { isUnspaced, type QueryText, type Term } from '#core/indexing';
import { isSpellable } from './dictionary.js';
import { allOf, type Match } from './match.js';
import { select, type Selected } from './selection.js';
import { NOT_REMOVED, type Session } from './session.js';
import { sql } from './sql.js';
import { spellingMatch, termMatch } from './term-match.js';

const MIN_TYPO_LENGTH = 4;
const TWO_EDITS_FROM_LENGTH = 7;
const MAX_TYPOS = 3;
/** Enough to tell a common word from a rare one. */
const MAX_COUNTED = 100;

/**
 * The text with its misspelt words replaced, if that finds something. A word that the caller could find elsewhere, under
 * another filter or among the soft-deleted, is not misspelt. The shared spellings only propose candidates: each must be in
 * a document that the caller may read.
 */
export function correctedText(
  session: Session,
  selection: Selection,
  { text, narrowing }: Selected,
): string | undefined {
  const { schema } = session;
  const exists = (match: Match): boolean => session.count({ match, conditions: [] }, 1) > 0;
  const terms = spacedTerms(text);
  const typos = terms.filter((term) => !exists(termMatch(schema, term.text)));
  const correctable = typos.every((typo) => typo.text.length >= MIN_TYPO_LENGTH && isSpellable(typo.text));
  if (typos.length === 0 || typos.length > MAX_TYPOS || !correctable) return undefined;

  const context = [
    narrowing,
    ...terms.filter((term) => !typos.includes(term)).map((term) => termMatch(schema, term.text)),
  ];
  let corrected = text.typed;
  for (const typo of typos.toReversed()) {
    const word = bestSpelling(session, typo.text, allOf(context));
    if (word === undefined) return undefined;
    context.push(termMatch(schema, word));
    const cased = /^\p{Lu}/u.test(corrected.slice(typo.start))
      ? word.replace(/^./u, (first) => first.toUpperCase())
      : word;
    corrected = corrected.slice(0, typo.start) + cased + corrected.slice(typo.end);
  }
  return session.count(select(session, { ...selection, text: corrected }).hits, 1) > 0 ? corrected : undefined;
}

function spacedTerms({ words }: QueryText): Term[] {
  return words.filter((word) => !isUnspaced(word.text)).flatMap((word) => word.parts);
}

/** The fewest edits win, then the most documents. */
function bestSpelling(session: Session, typo: string, context: Match): string | undefined {
  const maxEdits = typo.length >= TWO_EDITS_FROM_LENGTH ? 2 : 1;
  const similar = session.column<string>(sql`SELECT word FROM search_spellings
    WHERE length BETWEEN ${typo.length - maxEdits} AND ${typo.length + maxEdits}
      AND (substr(word, 1, 1) = substr(${typo}, 1, 1) OR substr(word, -2) = substr(${typo}, -2))`);
  const swaps = new Set(swapsOf(typo));
  const candidates = similar.map((word) => ({ word, edits: swaps.has(word) ? 1 : distance(typo, word) }));
  for (let edits = 1; edits <= maxEdits; edits++) {
    const [best] = candidates
      .filter((candidate) => candidate.edits === edits)
      .map(({ word }) => ({ word, count: countWith(session, word, context) }))
      .sort((a, b) => b.count - a.count);
    if (best && best.count > 0) return best.word;
  }
  return undefined;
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
