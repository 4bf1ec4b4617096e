import { URN } from '#core/indexing';
import { EVERYTHING, textOf, type Match } from '#core/search';
import { FIRST_TEMPORARY_ID } from './regrouping.js';
import { fieldPath, joinSql, sql, Sql } from './sql.js';
import { ASSET } from './tables.js';

// Pieces of SQL about one document. They call its row of `search_documents` `d`.

export const TABLE_SETS = ['search', 'regrouped'] as const;
type TableSet = (typeof TABLE_SETS)[number];

/** Past this many it is quicker to hand a document over whole. */
const MAX_EXTRACTED_FIELDS = 8;

const IS_STORED = new Sql(`d.id < ${FIRST_TEMPORARY_ID}`);

export const IS_ASSET = new Sql(`(d.role = ${ASSET})`);
export const FIELDS = ofFields(sql`fields`);

/** A FROM clause and the start of its WHERE. */
export function matching(tables: TableSet, match: Match): Sql {
  const [documents, postings] = [new Sql(`${tables}_documents`), new Sql(`${tables}_postings`)];
  if (match === EVERYTHING) return sql`${documents} d WHERE TRUE`;
  return sql`${postings} p CROSS JOIN ${documents} d ON d.id = p.rowid WHERE p.${postings} MATCH ${textOf(match)}`;
}

/** SQLite runs a subquery when a row first needs it, so the temporary tables cost nothing unless they have a hit. */
function inOwnTables(expression: (tables: TableSet) => Sql): Sql {
  return sql`iif(${IS_STORED}, ${expression('search')}, ${expression('regrouped')})`;
}

/** An expression of the document's `fields`. */
export function ofFields(expression: Sql): Sql {
  return inOwnTables((tables) => sql`(SELECT ${expression} FROM ${new Sql(`${tables}_fields`)} f WHERE f.id = d.id)`);
}

/** Looks each match up by itself, so there may be any number. */
export function isAmongAny(matches: readonly Match[]): Sql {
  return inOwnTables((tables) => {
    const postings = new Sql(`${tables}_postings`);
    return sql`d.id IN (SELECT p.rowid FROM json_each(${JSON.stringify(matches.map(textOf))}) wanted
      CROSS JOIN ${postings} p WHERE p.${postings} MATCH wanted.value)`;
  });
}

export function isAmong(match: Match): Sql {
  return inOwnTables((tables) => {
    const postings = new Sql(`${tables}_postings`);
    return sql`d.id IN (SELECT rowid FROM ${postings} WHERE ${postings} MATCH ${textOf(match)})`;
  });
}

/** Like `urnIn`, and true of an asset too if it is of any name. It tests every row, where `urnIn` looks them up. */
export function anyNameIn(urns: readonly string[]): Sql {
  return sql`(${urnIn(urns)} OR (${IS_ASSET} AND EXISTS (
    SELECT 1 FROM json_each(${FIELDS}, ${fieldPath(URN)}) WHERE value IN (SELECT value FROM json_each(${JSON.stringify(urns)})))))`;
}

export function urnIn(urns: readonly string[]): Sql {
  return sql`d.urn IN (SELECT value FROM json_each(${JSON.stringify(urns)}))`;
}

/** As `FIELDS`, with at least these. */
export function someFields(names: ReadonlySet<string>): Sql {
  if (names.size > MAX_EXTRACTED_FIELDS) return FIELDS;
  const pairs = [...names].map((name) => sql`${name}, fields -> ${fieldPath(name)}`);
  return ofFields(sql`json_patch('{}', json_object(${joinSql(pairs, ', ')}))`);
}
