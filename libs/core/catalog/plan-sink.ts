import type { Principal } from '#core/access';
import type { Proposal } from '#core/events';
import type { Receipt, Submission } from './proposal-sink.js';

/** `ProposalSink` for proposals that carry a plan. That runs inside the commit, so only a coordinator has this. */
export abstract class PlanSink {
  abstract submit(submission: Submission<Proposal>): Promise<Receipt>;
}

export interface IdleQuery {
  readonly urnPrefix: string;
  readonly aspectName: string;
  /** Epoch milliseconds. */
  readonly before: number;
  /** The cursor of the page before. */
  readonly after?: string;
}

export abstract class IdleEntities {
  /** The readable entities whose aspect was last written before a time. A page may be empty; the last has no cursor. */
  abstract page(principal: Principal, query: IdleQuery): Promise<{ urns: string[]; cursor?: string }>;
}
