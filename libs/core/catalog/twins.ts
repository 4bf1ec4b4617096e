import type { Principal } from '#core/access';
import type { TwinDecision, TwinsDecided, TwinsPage } from '#core/api';

export interface TwinsQuery {
  readonly limit: number;
  readonly cursor?: string;
}

/** What a decision has to write. */
export interface TwinPlan {
  readonly pairs: TwinsDecided['decided'];
  /** The names in them that are entities. A write to any other would create it. */
  readonly stored: readonly string[];
}

/** The links between names that people decide. Names that the caller may not read, or that are deleted, take no part. */
export abstract class Twins {
  /** Pairs of datasets whose names differ only in case or quoting, and that are neither one asset nor split. */
  abstract list(query: TwinsQuery, principal: Principal): Promise<TwinsPage>;

  /**
   * Logs the decision in the `twinDecisions` of both names, and changes no other aspect. A split also ends the second name's other
   * links to the first one's part of the asset. Throws `notFound` for a name that the catalog does not know.
   */
  abstract decide(decision: TwinDecision, principal: Principal): Promise<TwinsDecided>;
}
