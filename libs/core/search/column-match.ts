import { columnName } from '#base/columns';
import { COLUMN_CHANNEL, FIELD_PATHS, termsOf, type Fields } from '#core/indexing';
import { NOTHING, phrase, prefixPhrase, type Match } from './match.js';
import { GAP } from './postings.js';

/** A shorter start fits a column of nearly every table. */
const MIN_START_LENGTH = 3;
const MAX_TERMS = 16;

/** The documents with a column whose whole name has just these words. */
export function isColumnNamed(name: string): Match {
  const terms = markedTerms(name);
  return terms.length > 0 ? phrase([GAP, ...terms, GAP]) : NOTHING;
}

/** The documents with a column whose name starts so. */
export function beginsColumn(start: string): Match {
  const terms = markedTerms(start);
  return terms.length > 0 && start.length >= MIN_START_LENGTH ? prefixPhrase([GAP, ...terms]) : NOTHING;
}

/** The shortest name of a document's columns that starts so. */
export function columnBegun(fields: Fields, start: string): string | undefined {
  const wanted = termsOf(start).join(' ');
  return (fields.get(FIELD_PATHS) ?? [])
    .map(columnName)
    .filter((name) => termsOf(name).join(' ').startsWith(wanted))
    .sort((a, b) => a.length - b.length)[0];
}

function markedTerms(name: string): string[] {
  const terms = termsOf(name);
  return terms.length > MAX_TERMS ? [] : terms.map((term) => COLUMN_CHANNEL.mark + term);
}
