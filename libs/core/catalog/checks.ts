import type { Principal } from '#core/access';
import type { AssetCheck, Scorecard } from '#core/api';
import type { Selection } from './search.js';

export interface ScorecardQuery extends Pick<Selection, 'text' | 'entityTypes' | 'filter'> {
  /** The most domains, and the most owners. */
  readonly limit: number;
}

/** How the model's checks go, on live assets as the caller sees them. */
export abstract class Checks {
  abstract scorecard(query: ScorecardQuery, principal: Principal): Promise<Scorecard>;

  /** Those that apply to the asset of this name. */
  abstract assetChecks(urn: string, principal: Principal): Promise<AssetCheck[]>;
}
