import type { RejectionCode } from '#core/events';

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
  /** From its system metadata. */
  readonly runId?: string | null;
  readonly pipeline?: string | null;
  /** The `Proposal` as JSON text, if it could be read and has not been purged. */
  readonly proposal: string | null;
  /** The record's bytes, if it came from a stream and has not been purged. */
  readonly raw: Buffer | null;
}

/** Its `proposal` and `raw` are cut at `LIMITS.rejectedBytes`. */
export interface StoredRejection extends NewRejection {
  /** In commit order, without gaps until a trim. */
  readonly id: number;
}
