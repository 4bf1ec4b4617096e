import type { Principal } from '#core/access';
import type { Outcome, PlainProposal, Unreadable } from '#core/events';
import type { RejectionRange } from './write-traces.js';

export interface Submission<Item = PlainProposal> {
  readonly proposals: readonly (Item | Unreadable)[];
  readonly principal: Principal;
  /** All or nothing. Otherwise each proposal stands alone. */
  readonly atomic: boolean;
  /** The sender will not be told of what Decide rejects, so that is stored. */
  readonly detached?: boolean;
  /** The proposals are a person's edits: each states only what it changes, and outlives ingestion. */
  readonly edit?: boolean;
}

export interface Receipt {
  /** The head of the log once this was committed. */
  readonly sequence: number;
  /** One for each proposal, in order. */
  readonly outcomes: readonly Outcome[];
  /** Those of a detached request, if it has any. */
  readonly storedRejections?: RejectionRange;
}

/** The way to write, on any server. */
export abstract class ProposalSink {
  /** Resolves after the commit. Throws a `Failure` only for the request as a whole: too large, overloaded or unavailable. */
  abstract submit(submission: Submission): Promise<Receipt>;
}
