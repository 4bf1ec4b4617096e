import type { Repeat } from '#core/events';
import { plainArray, textArray } from './rows.js';
import { long, type Prepared, type Sql, type Transaction } from './sql.js';

/** A row has one bit for each of this many changes, so noting a whole run writes few rows. */
const BLOCK = 48;
const WEIGHTS = Array.from({ length: BLOCK }, (_, bit) => 2 ** bit);

/** Whether the row `r` has the change `c`. */
const HAS_CHANGE = `r.block = c.sequence / ${BLOCK} AND (r.bits >> (c.sequence % ${BLOCK})::int) & 1 = 1`;

const NOTE: Prepared = {
  name: 'cadastre_note_repeats',
  text: `
  INSERT INTO repeats (block, item, run_id, bits, noted_at)
  SELECT n.block, n.item, n.run_id, n.bits & ~known.bits, $5
  FROM unnest($1::bigint[], $2::text[], $3::text[], $4::bigint[]) n(block, item, run_id, bits)
  CROSS JOIN LATERAL (SELECT coalesce(bit_or(bits), 0) AS bits FROM repeats WHERE block = n.block AND item = n.item) known
  WHERE n.bits & ~known.bits <> 0
  ON CONFLICT (block, item, run_id) DO UPDATE SET bits = repeats.bits | excluded.bits, noted_at = excluded.noted_at`,
};

/**
 * Which changes a later run has sent again. Only the first such run is noted, so a third identical run writes nothing.
 * Noting does not move the head: `noted_at` is where the head stood.
 */
export class Repeats {
  constructor(private readonly sql: Sql) {}

  /** Only under the lock on the log's head. The statement travels with the commit. */
  static note(sql: Transaction, repeats: readonly Repeat[], head: number): void {
    if (repeats.length === 0) return;
    const rows = rowsOf(repeats);
    sql.send(NOTE, [
      plainArray(rows.map(({ block }) => block)),
      textArray(rows.map(({ item }) => item)),
      textArray(rows.map(({ runId }) => runId)),
      plainArray(rows.map(({ bits }) => bits)),
      head,
    ]);
  }

  of(sequences: readonly number[]): Promise<Repeat[]> {
    return this.sql.query(
      `SELECT c.sequence::float8, r.run_id AS "runId", r.item FROM unnest($1::bigint[]) c(sequence)
       CROSS JOIN LATERAL (SELECT * FROM repeats r WHERE ${HAS_CHANGE} OFFSET 0) r ORDER BY 1, 3, 2`,
      [plainArray(sequences)],
    );
  }

  /** Whether a change of the run has been sent again since the head stood at a sequence, and since `markSeen` then. */
  async anySince(runId: string, sequence: number): Promise<boolean> {
    const found = await this.sql.query(
      long(`SELECT FROM repeats r CROSS JOIN LATERAL (
         SELECT FROM changes c WHERE c.sequence BETWEEN r.block * ${BLOCK} AND r.block * ${BLOCK} + ${BLOCK - 1}
           AND c.run_id || '' = $1 AND ${HAS_CHANGE} LIMIT 1
       ) c WHERE r.noted_at >= $2 AND r.block BETWEEN (SELECT first_sequence / ${BLOCK} FROM runs WHERE run_id = $1)
         AND (SELECT last_sequence / ${BLOCK} FROM runs WHERE run_id = $1) LIMIT 1`),
      [runId, sequence],
    );
    return found.length > 0;
  }

  /** Dates what was noted of a run at this head just before it, so that it can be told from what is noted after a preview. */
  async markSeen(runId: string, head: number): Promise<void> {
    if (!(await this.anySince(runId, head))) return;
    await this.sql.query(
      long(`UPDATE repeats r SET noted_at = $2::bigint - 1 FROM runs WHERE runs.run_id = $1 AND r.noted_at = $2
         AND r.block BETWEEN runs.first_sequence / ${BLOCK} AND runs.last_sequence / ${BLOCK}`),
      [runId, head],
    );
  }

  /** A run that has been rolled back vouches for nothing. */
  async forgetRun(runId: string): Promise<void> {
    await this.sql.query(long('DELETE FROM repeats WHERE run_id = $1'), [runId]);
  }

  /** Of an entity's versioned aspects, or of one: an item's digest would confirm a guess at a purged value. */
  async forgetItems(urn: string, aspectName: string | undefined): Promise<void> {
    await this.sql.query(
      long(`UPDATE repeats r SET bits = r.bits & ~purged.bits
       FROM (
         SELECT sequence / ${BLOCK} AS block, bit_or(1::bigint << (sequence % ${BLOCK})::int) AS bits FROM changes
         WHERE urn = $1 AND ($2::text IS NULL OR aspect_name = $2) AND point_id = '' GROUP BY 1
       ) purged WHERE r.block = purged.block AND r.bits & purged.bits <> 0`),
      [urn, aspectName],
    );
    await this.sql.query(long('DELETE FROM repeats WHERE bits = 0'));
  }

  /** Drops the rows of which a trim has left no change. */
  async sweep(through: number): Promise<void> {
    await this.sql.query(
      long(`DELETE FROM repeats r WHERE r.block <= $1::bigint / ${BLOCK} AND NOT EXISTS (
         SELECT FROM changes c WHERE c.sequence BETWEEN r.block * ${BLOCK} AND r.block * ${BLOCK} + ${BLOCK - 1} AND ${HAS_CHANGE} OFFSET 0)`),
      [through],
    );
  }
}

interface Row extends Omit<Repeat, 'sequence'> {
  readonly block: number;
  bits: number;
}

/** Of several runs that repeat one change, the first counts. Bits are added, since JavaScript's `|` has only 32. */
function rowsOf(repeats: readonly Repeat[]): Row[] {
  const rows = new Map<string, Row>();
  const seen = new Set<number | string>();
  let row: Row | undefined;
  for (const { sequence, runId, item } of repeats) {
    const repeated = item === '' ? sequence : `${sequence} ${item}`;
    if (seen.has(repeated)) continue;
    seen.add(repeated);
    const block = Math.floor(sequence / BLOCK);
    if (row?.block !== block || row.item !== item || row.runId !== runId) {
      const key = `${block} ${item} ${runId}`;
      row = rows.get(key) ?? { block, item, runId, bits: 0 };
      rows.set(key, row);
    }
    row.bits += WEIGHTS[sequence % BLOCK] ?? 0;
  }
  return [...rows.values()];
}
