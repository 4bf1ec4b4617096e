import { hidesReferences, type Principal } from '#core/access';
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

/** A reason may quote any part of a proposal or a value, so a role that hides references reads only those that were its own. */
export function reasonFor(principal: Principal, { actor, reason }: Pick<NewRejection, 'actor' | 'reason'>): string {
  return actor === principal.actor || !hidesReferences(principal.readScope)
    ? reason
    : 'the reason is withheld, because it may name what you may not read';
}
