import { allOf, anyOf, EVERYTHING, NOTHING, textOf, without, type Match } from '#core/search';
import { interruptible } from '../../interrupt.js';
import type { SqlSession } from '../session.js';
import { sql, Sql } from '../sql.js';
import type { CachedDocuments } from './documents.js';

const INTERRUPTIBLE = new Sql(interruptible('rowid', 'search_not_interrupted'));

/** The full-text index as positions in the cache, for one query. */
export class Matches {
  /** Whether a stored document has the phrase or the key. */
  private readonly isPresent = new Map([[EVERYTHING, true]]);
  private readonly known = new Map<string, Uint32Array>([[NOTHING, new Uint32Array()]]);

  constructor(
    private readonly session: SqlSession,
    readonly documents: CachedDocuments,
  ) {}

  /** Every document that has the match, whoever may read it, and some that are gone. */
  positionsWith(match: Match): Uint32Array {
    this.lookUp(leavesOf(match));
    const text = textOf(this.withoutAbsent(match));
    const positions = this.known.get(text) ?? this.read(text);
    this.known.set(text, positions);
    return positions;
  }

  /** Takes a query of `id`s. One value crosses from SQLite several times faster than a row for each. */
  positionsIn(ids: Sql): Uint32Array {
    const [row] = this.session.rows<[Buffer | null, number]>(
      sql`SELECT CAST(group_concat(id) AS BLOB), count(*) FROM (${ids})`,
    );
    return row?.[0] ? this.documents.positionsOf(row[0], row[1]) : new Uint32Array();
  }

  private read(match: string): Uint32Array {
    if (match === EVERYTHING) return everyPosition(this.documents.size);
    return this.positionsIn(
      sql`SELECT rowid AS id FROM search_postings WHERE search_postings MATCH ${match} AND ${INTERRUPTIBLE}`,
    );
  }

  private lookUp(leaves: readonly string[]): void {
    const unknown = [...new Set(leaves)].filter((leaf) => !this.isPresent.has(leaf));
    if (unknown.length === 0) return;
    const found = this.session.column<number>(sql`
      SELECT EXISTS (SELECT 1 FROM search_postings WHERE search_postings MATCH value) FROM json_each(${JSON.stringify(unknown)})`);
    unknown.forEach((leaf, at) => this.isPresent.set(leaf, found[at] === 1));
  }

  /** A word is looked for in some twenty channels and forms, of which few have it, and FTS5 steps through every branch for each hit. */
  private withoutAbsent(match: Match): Match {
    if (typeof match === 'string' || 'terms' in match) return this.isPresent.get(textOf(match)) ? match : NOTHING;
    if (!('parts' in match)) return without(this.withoutAbsent(match.kept), this.withoutAbsent(match.dropped));
    const parts = match.parts.map((part) => this.withoutAbsent(part));
    return match.kind === 'all' ? allOf(parts) : anyOf(parts);
  }
}

function leavesOf(match: Match): string[] {
  if (typeof match === 'string' || 'terms' in match) return [textOf(match)];
  return ('parts' in match ? match.parts : [match.kept, match.dropped]).flatMap(leavesOf);
}

function everyPosition(size: number): Uint32Array {
  const positions = new Uint32Array(size);
  for (let position = 0; position < size; position++) positions[position] = position;
  return positions;
}
