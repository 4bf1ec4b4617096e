import type { Database } from 'better-sqlite3';
import { checkInterrupt } from '../../interrupt.js';
import { statement } from '../../statements.js';

// Reads a term's ids from the pages of the full-text index, which is many times faster than a row for each through MATCH. The
// format is the stored one for `detail=full`, which SQLite describes at the top of its fts5_index.c.

const SEGMENTS = `
  WITH RECURSIVE segments (id) AS (
    SELECT min(segid) FROM search_postings_idx
    UNION ALL SELECT (SELECT min(segid) FROM search_postings_idx WHERE segid > id) FROM segments WHERE id IS NOT NULL)
  SELECT id FROM segments WHERE id IS NOT NULL`;

/** A segment's leaves, from the one on which the term would start. */
const LEAVES = `
  SELECT block FROM search_postings_data WHERE id < (@segment << 37) + (1 << 31) AND id >= (@segment << 37) +
    (SELECT pgno >> 1 FROM search_postings_idx WHERE segid = @segment AND term <= @key ORDER BY term DESC LIMIT 1)
  ORDER BY id`;

/** Stands before each term that is not of a prefix index. */
const MAIN_INDEX = '0';

/**
 * The committed ids that have the term, in rising runs. Some may come twice, and some be of deleted documents: those need not be
 * told apart here, because no id is given out again.
 */
export function* idsWithTerm(db: Database, term: string): Generator<Float64Array> {
  const key = Buffer.from(MAIN_INDEX + term);
  for (const segment of statement<number>(db, SEGMENTS).pluck().all()) {
    checkInterrupt();
    let isFirst = true;
    for (const bytes of statement<Buffer>(db, LEAVES).pluck().iterate({ segment, key })) {
      const leaf = new Leaf(bytes);
      const part = isFirst ? leaf.listOf(key) : leaf.continuedList();
      if (!part) break;
      yield leaf.idsIn(part);
      if (part.end < leaf.footer) break;
      isFirst = false;
    }
  }
}

/** The part of a list that lies on one leaf. Its first id is whole, and each later one a difference. */
interface Part {
  readonly start: number;
  readonly end: number;
}

/** A header of two offsets, then terms that are each followed by their list, then a footer with the offsets of the terms. */
class Leaf {
  readonly footer: number;
  private at = 0;

  constructor(private readonly bytes: Buffer) {
    this.footer = bytes.readUInt16BE(2);
  }

  /** Each term but the first is stored as how much it shares with the one before, and the rest. */
  listOf(key: Buffer): Part | undefined {
    const starts = this.termStarts();
    let matched = 0;
    for (let term = 0; term < starts.length; term++) {
      this.at = starts[term] ?? 0;
      const shared = term === 0 ? 0 : this.number();
      if (shared > matched) continue;
      const end = this.number() + this.at;
      for (matched = shared; this.at < end && this.bytes[this.at] === key[matched]; this.at++) matched++;
      if (this.at === end && matched === key.length) return { start: end, end: starts[term + 1] ?? this.footer };
    }
    return undefined;
  }

  /** It is empty if the leaf starts with a term, or holds only the positions of an earlier id. */
  continuedList(): Part {
    const end = this.termStarts()[0] ?? this.footer;
    return { start: this.bytes.readUInt16BE(0) || end, end };
  }

  /** After each id come twice the length of its positions, and those. Both may run on into the next leaf. */
  idsIn({ start, end }: Part): Float64Array {
    const ids = new Float64Array(Math.ceil((end - start) / 2));
    let count = 0;
    let id = 0;
    for (this.at = start; this.at < end;) {
      ids[count++] = id += this.number();
      const length = this.number() >>> 1;
      this.at += length;
    }
    return ids.subarray(0, count);
  }

  private termStarts(): number[] {
    const starts: number[] = [];
    let start = 0;
    for (this.at = this.footer; this.at < this.bytes.length;) starts.push((start += this.number()));
    return starts;
  }

  /** Seven bits to a byte, the highest first. */
  private number(): number {
    for (let value = 0; ;) {
      const byte = this.bytes[this.at++] ?? 0;
      value = value * 128 + (byte & 127);
      if (byte < 128) return value;
    }
  }
}
