import type { Principal } from '#core/access';
import type { Draft, Outcome, Proposal, Unreadable } from '#core/events';

export interface Submission {
  readonly proposals: readonly (Proposal | Unreadable)[];
  readonly principal: Principal;
  /** All or nothing. Otherwise each proposal stands alone. */
  readonly atomic: boolean;
  readonly dryRun?: boolean;
  /** The sender will not be told of what Decide rejects, so that is stored. */
  readonly detached?: boolean;
}

export interface Receipt {
  /** The head of the log once this was committed. */
  readonly sequence: number;
  /** One for each proposal, in order. */
  readonly outcomes: readonly Outcome[];
  /** What a dry run would have logged. */
  readonly drafts?: readonly Draft[];
}

/** The one way to write. */
export abstract class ProposalSink {
  /** Resolves after the commit. Throws a `Failure` only for the request as a whole: too large, overloaded or unavailable. */
  abstract submit(submission: Submission): Promise<Receipt>;
}
