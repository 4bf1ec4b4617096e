import type { ReadScope } from '#core/access';
import type { RejectionCode } from '#core/events';
import { LIMITS } from '#base/errors';
import { scopePattern } from './read-scope.js';
import type { Sql } from './sql.js';

/** Where a record was in Kafka. */
export interface Origin {
  readonly topic: string;
  readonly partition: number;
  readonly offset: string;
}

/** A rejection that its sender could not see. */
export interface NewRejection {
  readonly time: number;
  readonly actor: string;
  /** Empty if the proposal named none. */
  readonly urn: string;
  readonly aspectName: string;
  readonly code: RejectionCode;
  readonly reason: string;
  readonly origin: Origin | null;
  /** The `Proposal` as JSON text, if it could be read and has not been purged. */
  readonly proposal: string | null;
  /** The record's bytes, if it came from a stream and has not been purged. */
  readonly raw: Buffer | null;
}

export interface StoredRejection extends NewRejection {
  /** In commit order, without gaps until a trim. */
  readonly id: number;
}

type Row = Omit<StoredRejection, 'origin'> & { origin: string | null };

const FACTS =
  'r.id::float8 AS id, r.time::float8 AS time, r.actor, r.urn, r.aspect_name AS "aspectName", r.code, r.reason, r.origin';
const MAX_REASON = 8000;

export class Rejections {
  constructor(private readonly sql: Sql) {}

  /** Must run under the lock on the log's head, which numbers them. */
  async add(rejections: readonly NewRejection[]): Promise<void> {
    if (rejections.length === 0) return;
    const column = <T>(pick: (rejection: NewRejection) => T): T[] => rejections.map(pick);
    await this.sql.query(
      `WITH counted AS (UPDATE log_head SET last_rejection = last_rejection + $1 RETURNING last_rejection - $1 AS before)
       INSERT INTO rejections (id, time, actor, urn, aspect_name, code, reason, origin, proposal, raw)
       SELECT before + place, time, actor, urn, aspect_name, code, reason, origin, proposal, raw
       FROM counted, unnest($2::bigint[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[], $10::bytea[])
         WITH ORDINALITY AS r(time, actor, urn, aspect_name, code, reason, origin, proposal, raw, place)`,
      [
        rejections.length,
        column(({ time }) => time),
        column(({ actor }) => actor),
        column(({ urn }) => storable(urn, LIMITS.urnBytes)),
        column(({ aspectName }) => storable(aspectName, LIMITS.urnBytes)),
        column(({ code }) => code),
        column(({ reason }) => storable(reason, MAX_REASON)),
        column(({ origin }) => origin && JSON.stringify(origin)),
        column(({ proposal }) => proposal),
        column(({ raw }) => raw),
      ],
    );
  }

  /** Oldest first, with their proposals and bytes: for a relay. */
  async after(id: number, limit: number): Promise<StoredRejection[]> {
    const rows = await this.sql.query<Row>(
      `SELECT ${FACTS}, r.proposal, r.raw FROM rejections r WHERE r.id > $1 ORDER BY r.id LIMIT $2`,
      [id, limit],
    );
    return rows.map(withOrigin);
  }

  /** Newest first, without proposals or bytes, which may hold secrets. */
  async latest(scope: ReadScope, limit: number, before?: number): Promise<Omit<StoredRejection, 'proposal' | 'raw'>[]> {
    const rows = await this.sql.query<Row>(
      `SELECT ${FACTS} FROM rejections r WHERE ($1::text IS NULL OR r.urn ~ $1) AND ($2::bigint IS NULL OR r.id < $2) ORDER BY r.id DESC LIMIT $3`,
      [scopePattern(scope), before, limit],
    );
    return rows.map(withOrigin);
  }
}

function withOrigin(row: Row): StoredRejection {
  return { ...row, origin: row.origin === null ? null : (JSON.parse(row.origin) as Origin) };
}

/** Rejected text can be anything, and Postgres refuses NUL. */
function storable(text: string, longest: number): string {
  return text.slice(0, longest).replaceAll('\0', '\\u0000');
}
