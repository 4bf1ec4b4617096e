import type { Json } from '#base/json';
import type { Principal } from '#core/access';
import type { ProposalsReply } from '#core/api';

/** How many changes a read may have missed. `unknown` if the coordinator is down, or the replica is not of its log. */
export type Behind = number | 'unknown';

export interface PreviewRequest {
  /** MCPs as they were sent, so that a broker and its coordinator judge the same text. */
  readonly records: readonly Json[];
  readonly atomic: boolean;
  readonly edit?: boolean;
}

/** Decides proposals without committing them. Its `changes` are those that the caller may read. */
export abstract class DryRun {
  abstract preview(principal: Principal, request: PreviewRequest): Promise<ProposalsReply>;
}

export type Previewed = ProposalsReply & { readonly behind?: Behind };

/** A dry run with its `impact`. A lone coordinator has no graph, and leaves that out. */
export abstract class Preview {
  abstract preview(principal: Principal, request: PreviewRequest): Promise<Previewed>;
}
