import type { Database } from 'better-sqlite3';
import { allOf, anyOf, EVERYTHING, NOTHING, textOf, without, type Match } from '#core/search';
import { interruptible } from '../../interrupt.js';
import type { SqlSession } from '../session.js';
import { sql, Sql } from '../sql.js';
import type { CachedDocuments } from './documents.js';
import { PositionSet } from './position-set.js';
import { idsWithTerm } from './term-list.js';

const INTERRUPTIBLE = new Sql(interruptible('rowid', 'search_not_interrupted'));

/** MATCH gives this many ids of a term sooner than its pages are found. */
const SHORT_LIST = 200;
/** An intersection with less than this share of the documents is left to MATCH, which skips through the longer lists. */
const SMALL_SHARE = 0.005;

const COMMA = ','.charCodeAt(0);
const ZERO = '0'.charCodeAt(0);

const NO_IDS = new Float64Array();

type Listed = [digits: Buffer | null, count: number];

/** The full-text index as positions in the cache, for one query. */
export class Matches {
  /** By the text of the match. */
  private readonly known: Map<string, PositionSet>;
  /** The ids of each term that has been looked up, or null if they are many. */
  private readonly shortLists = new Map<string, Float64Array | null>([[EVERYTHING, null]]);

  constructor(
    private readonly db: Database,
    private readonly session: SqlSession,
    readonly documents: CachedDocuments,
  ) {
    this.known = new Map([
      [NOTHING, new PositionSet()],
      [EVERYTHING, PositionSet.below(documents.size)],
    ]);
  }

  /** Every document that has the match, whoever may read it, and some that are gone. */
  positionsWith(match: Match): PositionSet {
    this.readShortLists(leavesOf(match).filter((leaf) => termOf(leaf) !== undefined));
    return this.find(this.withoutAbsent(match));
  }

  /** Takes a query of `id`s, in any order. */
  positionsIn(ids: Sql): PositionSet {
    return this.positionsOf([idsIn(this.list(ids))]);
  }

  private find(match: Match): PositionSet {
    const positions = this.known.get(textOf(match)) ?? this.read(match);
    this.known.set(textOf(match), positions);
    return positions;
  }

  private read(match: Match): PositionSet {
    const term = termOf(match);
    const ids = this.shortLists.get(textOf(match));
    if (term !== undefined) return this.positionsOf(ids ? [ids] : idsWithTerm(this.db, term));
    if (typeof match === 'string' || 'terms' in match) return this.positionsIn(idsMatching(match));
    if (match.kind === 'any') return this.readAny(match.parts);
    if ('kept' in match && match.kept === EVERYTHING) return this.find(EVERYTHING).difference(this.find(match.dropped));
    // A phrase is costly for each document that has its terms, so MATCH gets it together with what narrows it.
    if (leavesOf(match).some((leaf) => termOf(leaf) === undefined)) return this.positionsIn(idsMatching(match));
    const few = Math.ceil(SMALL_SHARE * this.documents.size);
    const first = idsIn(this.list(sql`${idsMatching(match)} LIMIT ${few}`));
    if (first.length < few) return this.positionsOf([first]);
    if ('kept' in match) return this.find(match.kept).difference(this.find(match.dropped));
    return match.parts.map((part) => this.find(part)).reduce((set, other) => set.intersection(other));
  }

  /** There may be thousands of rare terms, so those share one set. */
  private readAny(parts: readonly Match[]): PositionSet {
    const short = this.positionsOf(parts.flatMap((part) => this.shortLists.get(textOf(part)) ?? []));
    const others = parts.filter((part) => !this.shortLists.get(textOf(part)));
    return others.reduce((set, part) => set.union(this.find(part)), short);
  }

  private readShortLists(terms: readonly Match[]): void {
    const unknown = [...new Set(terms.map(textOf))].filter((text) => !this.shortLists.has(text));
    if (unknown.length === 0) return;
    const lists = this.session.column<Buffer | null>(sql`SELECT (SELECT CAST(group_concat(rowid) AS BLOB)
      FROM (SELECT rowid FROM search_postings WHERE search_postings MATCH value LIMIT ${SHORT_LIST}))
      FROM json_each(${JSON.stringify(unknown)})`);
    for (const [at, text] of unknown.entries()) {
      const digits = lists[at];
      const ids = digits ? idsIn([digits, SHORT_LIST]) : NO_IDS;
      this.shortLists.set(text, ids.length < SHORT_LIST ? ids : null);
    }
  }

  /** A word is looked for in some twenty channels and forms, of which few have it, and MATCH steps through every branch for each hit. */
  private withoutAbsent(match: Match): Match {
    if (typeof match === 'string' || 'terms' in match)
      return this.shortLists.get(textOf(match)) === NO_IDS ? NOTHING : match;
    if ('kept' in match) return without(this.withoutAbsent(match.kept), this.withoutAbsent(match.dropped));
    const parts = match.parts.map((part) => this.withoutAbsent(part));
    return match.kind === 'all' ? allOf(parts) : anyOf(parts);
  }

  /** One value crosses from SQLite several times faster than a row for each id. */
  private list(ids: Sql): Listed {
    return (
      this.session.rows<Listed>(sql`SELECT CAST(group_concat(id) AS BLOB), count(*) FROM (${ids})`)[0] ?? [null, 0]
    );
  }

  private positionsOf(runs: Iterable<Float64Array>): PositionSet {
    const positions = new PositionSet();
    for (const ids of runs) this.documents.addPositions(ids, positions);
    return positions;
  }
}

function idsMatching(match: Match): Sql {
  return sql`SELECT rowid AS id FROM search_postings WHERE search_postings MATCH ${textOf(match)} AND ${INTERRUPTIBLE}`;
}

/** Takes at most `count` numbers, with commas between them. */
function idsIn([digits, count]: Listed): Float64Array {
  const ids = new Float64Array(count);
  let found = 0;
  for (let at = 0; digits && at < digits.length; at++) {
    let id = 0;
    for (; at < digits.length && digits[at] !== COMMA; at++) id = id * 10 + (digits[at] ?? ZERO) - ZERO;
    ids[found++] = id;
  }
  return ids.subarray(0, found);
}

/** Nothing unless the match is one whole term, spelled as the index keeps it. */
function termOf(match: Match): string | undefined {
  const text = typeof match === 'string' ? match : match.kind === 'phrase' ? match.terms.join(' ') : '';
  return /^[_a-z\d\u0080-\uffff]+$/.test(text) ? text : undefined;
}

function leavesOf(match: Match): Match[] {
  if (typeof match === 'string' || 'terms' in match) return [match];
  return ('parts' in match ? match.parts : [match.kept, match.dropped]).flatMap(leavesOf);
}
