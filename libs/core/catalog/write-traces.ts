import type { Principal } from '#core/access';
import type { RejectionCode } from '#core/events';

/** The rejections of one request have consecutive ids. */
export interface RejectionRange {
  readonly first: number;
  readonly count: number;
}

export interface TracedRejection {
  readonly code: RejectionCode;
  readonly reason: string;
}

/** Tells the sender of a detached request what its reply left out. */
export abstract class WriteTraces {
  /**
   * For each URN as it is given, its rejections in the range, by aspect name. Each URN needs `READ` or `WRITE`.
   * Throws a `gone` failure if a trim has dropped them.
   */
  abstract rejections(
    principal: Principal,
    range: RejectionRange,
    urns: readonly string[],
  ): Promise<Map<string, ReadonlyMap<string, TracedRejection>>>;
}
