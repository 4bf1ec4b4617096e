import { anyOf, EVERYTHING, textOf, type Hits, type Match } from '#core/search';
import type { Matches } from '../search/cache/matches.js';
import { PositionSet } from '../search/cache/position-set.js';
import type { CachingSession } from '../search/cache/session.js';
import { Top } from '../search/cache/top.js';
import { sql } from '../search/sql.js';

/** An asset with what it is chosen by. */
interface Candidate {
  readonly id: number;
  readonly score: number;
  readonly weight: number;
  readonly nameLength: number;
  readonly urn: Buffer;
}

type TemporaryRow = [id: number, joinedName: string, weight: number, nameLength: number, urn: Buffer];

/**
 * The assets that a question may be answered with. Each has a position, by which arrays hold what is known of it: that of its
 * document in the cache, or for one in the temporary tables a position after those.
 */
export class Positions {
  readonly all: PositionSet;
  readonly size: number;
  private readonly matches: Matches;
  private readonly temporary: readonly TemporaryRow[];
  private readonly temporaryPositions: ReadonlyMap<number, number>;

  constructor(
    private readonly session: CachingSession,
    readonly hits: Hits,
  ) {
    const { matches, positions } = session.find(hits);
    this.matches = matches;
    this.temporary = session.temporaryRows(
      () => sql`d.id, replace(d.name_terms, ' ', ''), d.weight, length(d.name_terms), CAST(d.urn AS BLOB)`,
      hits,
    );
    this.temporaryPositions = new Map(this.temporary.map(([id], at) => [id, matches.documents.size + at]));
    this.all = this.withTemporary(positions, [...this.temporaryPositions.keys()]);
    this.size = this.all.size;
  }

  /** Above every position. */
  get limit(): number {
    return this.matches.documents.size + this.temporary.length;
  }

  positionOf(id: number): number {
    return this.temporaryPositions.get(id) ?? this.matches.documents.positionOf(id);
  }

  /** Those that have any of the matches. */
  having(matches: readonly Match[]): PositionSet {
    const temporary =
      this.temporary.length === 0
        ? []
        : this.session.column<number>(sql`SELECT p.rowid FROM json_each(${JSON.stringify(matches.map(textOf))}) wanted
            CROSS JOIN regrouped_postings p WHERE p.regrouped_postings MATCH wanted.value`);
    return this.withTemporary(this.matches.positionsWith(anyOf(matches)), temporary).intersection(this.all);
  }

  /** Those that are in another set too. */
  within(set: Hits): PositionSet {
    const hits = { ...set, merged: this.hits.merged };
    const temporary = this.session.temporaryRows<[number]>(() => sql`d.id`, hits);
    return this.withTemporary(this.session.find(hits).positions, temporary.flat()).intersection(this.all);
  }

  /** Whether the shown name, without its spaces, holds one of the spellings. */
  shownNameTest(spellings: readonly string[]): (position: number) => boolean {
    const { nameTerms, size } = this.matches.documents;
    const parts = spellings.map((spelling) => Buffer.from(spelling));
    return (position) =>
      position < size
        ? parts.some((part) => nameTerms.includesJoined(position, part))
        : spellings.some((spelling) => this.temporary[position - size]?.[1].includes(spelling));
  }

  /** Up to `count` with the highest scores above 0. Of those that tie, the heaviest win, and then the shortest names. */
  best(scores: Float64Array, count: number): Hits {
    const top = new Top<Candidate>(
      count,
      (a, b) => b.score - a.score || b.weight - a.weight || a.nameLength - b.nameLength || Buffer.compare(a.urn, b.urn),
    );
    for (let position = 0; position < scores.length; position++) {
      const score = scores[position] ?? 0;
      if (score > 0 && score >= (top.last?.score ?? 0)) top.add(this.candidateAt(position, score));
    }
    const ids = JSON.stringify(top.best().map(({ id }) => id));
    return { merged: this.hits.merged, match: EVERYTHING, conditions: [{ kind: 'found', ids }] };
  }

  private candidateAt(position: number, score: number): Candidate {
    const { ids, weights, nameTerms, urns, size } = this.matches.documents;
    const row = position < size ? undefined : this.temporary[position - size];
    if (row) return { id: row[0], score, weight: row[2], nameLength: row[3], urn: row[4] };
    const nameLength = nameTerms.lengthAt(position);
    return { id: ids.at(position), score, weight: weights.at(position), nameLength, urn: urns.bytesAt(position) };
  }

  private withTemporary(stored: PositionSet, ids: readonly number[]): PositionSet {
    const temporary = new PositionSet();
    for (const position of ids.flatMap((id) => this.temporaryPositions.get(id) ?? [])) temporary.add(position);
    return stored.union(temporary);
  }
}
