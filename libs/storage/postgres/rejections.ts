import { Between, MoreThan } from 'typeorm';
import { LIMITS } from '#base/errors';
import type { NewRejection, Origin, RejectionRange, StoredRejection } from '#core/catalog';
import type { Sql } from './sql.js';
import { RejectionRow } from './tables.js';

const FACTS = {
  id: true,
  time: true,
  actor: true,
  urn: true,
  aspectName: true,
  code: true,
  reason: true,
  origin: true,
};
const MAX_REASON_LENGTH = 8000;

export class RejectionStore {
  constructor(private readonly sql: Sql) {}

  /** Must run under the lock on the log's head, which numbers them. Gives the id of the first. */
  async add(rejections: readonly NewRejection[]): Promise<number> {
    if (rejections.length === 0) return 0;
    const column = <T>(pick: (rejection: NewRejection) => T): T[] => rejections.map(pick);
    const added = await this.sql.query<{ id: number }>(
      `WITH counted AS (UPDATE log_head SET last_rejection = last_rejection + $1 RETURNING last_rejection - $1 AS before)
       INSERT INTO rejections (id, time, actor, urn, aspect_name, code, reason, origin, proposal, raw, run_id, pipeline)
       SELECT before + place, time, actor, urn, aspect_name, code, reason, origin, proposal, raw, run_id, pipeline
       FROM counted, unnest($2::bigint[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[], $10::bytea[],
           $11::text[], $12::text[])
         WITH ORDINALITY AS r(time, actor, urn, aspect_name, code, reason, origin, proposal, raw, run_id, pipeline, place)
       RETURNING id`,
      [
        rejections.length,
        column(({ time }) => time),
        column(({ actor }) => actor),
        column(({ urn }) => storable(urn, LIMITS.urnBytes)),
        column(({ aspectName }) => storable(aspectName, LIMITS.urnBytes)),
        column(({ code }) => code),
        column(({ reason }) => storable(reason, MAX_REASON_LENGTH)),
        column(({ origin }) => origin && JSON.stringify(origin)),
        column(({ proposal }) => proposal && startOf(proposal)),
        column(({ raw }) => raw && raw.subarray(0, LIMITS.rejectedBytes)),
        column(({ runId }) => (runId ? storable(runId, LIMITS.runIdBytes) : null)),
        column(({ pipeline }) => (pipeline ? storable(pipeline, LIMITS.runIdBytes) : null)),
      ],
    );
    return added.reduce((first, { id }) => Math.min(first, id), Infinity);
  }

  /** Without proposals or bytes. */
  async within({ first, count }: RejectionRange): Promise<Omit<StoredRejection, 'proposal' | 'raw'>[]> {
    const where = { id: Between(first, first + count - 1) };
    const rows = await this.sql.use((manager) => manager.find(RejectionRow, { select: FACTS, where }));
    return rows.map(withOrigin);
  }

  /** Oldest first, with their proposals and bytes: for a relay. */
  async after(id: number, limit: number): Promise<StoredRejection[]> {
    const rows = await this.sql.use((manager) =>
      manager.find(RejectionRow, { where: { id: MoreThan(id) }, order: { id: 'ASC' }, take: limit }),
    );
    return rows.map(withOrigin);
  }
}

function withOrigin(row: RejectionRow): StoredRejection {
  return { ...row, origin: row.origin === null ? null : (JSON.parse(row.origin) as Origin) };
}

/** Leaves out a character that the limit would cut in two. */
function startOf(text: string): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.min(3 * text.length, LIMITS.rejectedBytes)));
  return text.slice(0, read);
}

/** Rejected text can be anything, and Postgres refuses NUL. */
function storable(text: string, maxLength: number): string {
  return text.slice(0, maxLength).replaceAll('\0', '\\u0000');
}
