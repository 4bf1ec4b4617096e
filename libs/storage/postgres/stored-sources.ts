import { isDeepStrictEqual } from 'node:util';
import { NO_RUN, type Slot } from '#core/events';
import { checkLedger, EDIT_LEDGER_PREFIX, type Statement } from '#core/sources';
import { ITS_CHANGE, plainArray, SLOT } from './rows.js';
import { long, type Sql } from './sql.js';

const VERIFY_STEP = 200;

type Ledger = Pick<Slot, 'urn' | 'aspectName' | 'sequence'> & { readonly sources: string; readonly hasValue: boolean };

/** Changes with the record of who stated their items, which followers of the log are not sent. */
export class StoredSources {
  constructor(private readonly sql: Sql) {}

  /** What these changes left, as far as the log still has them. */
  async slotsAt(sequences: readonly number[]): Promise<Map<number, Slot>> {
    const slots = await this.sql.query<Slot>(`SELECT ${SLOT} FROM unnest($1::bigint[]) a(sequence) ${ITS_CHANGE}`, [
      plainArray(sequences),
    ]);
    return new Map(slots.map((slot) => [slot.sequence, slot]));
  }

  /** The ledgers of the changes in (`after`, `through`] that have one, by sequence. */
  async between(after: number, through: number): Promise<Map<number, string>> {
    const rows = await this.sql.query<{ sequence: number; sources: string }>(
      'SELECT sequence::float8, sources FROM changes WHERE sequence > $1 AND sequence <= $2 AND sources IS NOT NULL',
      [after, through],
    );
    return new Map(rows.map(({ sequence, sources }) => [sequence, sources]));
  }

  /** Checks that each ledger can be read, and that each statement in it is just such a change of the same aspect. */
  async *problems(): AsyncGenerator<string> {
    for (let after: number | undefined = 0; after !== undefined;) {
      const ledgers: Ledger[] = await this.sql.query<Ledger>(
        long(`SELECT c.sequence::float8, urn, aspect_name AS "aspectName", sources, value IS NOT NULL AS "hasValue"
         FROM changes c WHERE c.sequence > $1 AND sources IS NOT NULL ORDER BY c.sequence LIMIT ${VERIFY_STEP}`),
        [after],
      );
      const cited: { ledger: Ledger; statement: Statement }[] = [];
      for (const ledger of ledgers) {
        const read = ledger.hasValue ? checkLedger(ledger.sources, ledger.sequence) : 'are there without a value';
        if (typeof read === 'string') yield problem(ledger, read);
        else for (const statement of read) cited.push({ ledger, statement });
      }
      const logged = await this.authorsOf(cited.map(({ statement }) => statement.sequence));
      for (const { ledger, statement } of cited) {
        const { sequence, kind, actor, runId = NO_RUN, time } = statement;
        const found = logged.get(sequence);
        const expected = {
          sequence,
          urn: ledger.urn,
          aspectName: ledger.aspectName,
          actor,
          runId,
          time,
          isEdit: kind === 'edit',
          isTrimmed: false,
        };
        if (!found?.isTrimmed && !isDeepStrictEqual(found, expected))
          yield problem(ledger, `cite change ${sequence}, which the log has otherwise`);
      }
      after = ledgers[VERIFY_STEP - 1]?.sequence;
    }
  }

  private async authorsOf(sequences: readonly number[]): Promise<Map<number, { isTrimmed: boolean }>> {
    const rows = await this.sql.query<{ sequence: number; isTrimmed: boolean }>(
      `SELECT a.sequence::float8, c.urn, c.aspect_name AS "aspectName", c.actor, c.run_id AS "runId", c.time::float8,
         coalesce(starts_with(c.sources, '${EDIT_LEDGER_PREFIX}'), false) AS "isEdit",
         c.sequence IS NULL AND a.sequence <= h.trimmed_through AS "isTrimmed"
       FROM unnest($1::bigint[]) a(sequence) CROSS JOIN log_head h
       LEFT JOIN LATERAL (SELECT * FROM changes WHERE sequence = a.sequence LIMIT 1) c ON true`,
      [plainArray([...new Set(sequences)])],
    );
    return new Map(rows.map((row) => [row.sequence, { ...row }]));
  }
}

function problem({ urn, aspectName, sequence }: Ledger, fault: string): string {
  return `sources: those of change ${sequence}, of ${urn} ${aspectName}, ${fault}`;
}
