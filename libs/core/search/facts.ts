import type { CheckResult } from '#core/indexing';
import type { PointLeaf } from './session.js';

/** What a store of documents asks the replica, which alone has edges, points and the results of checks. `Session` explains the first three. */
export interface Facts {
  targetsOf(query: { readonly urns: readonly string[]; readonly relationship: string }): Map<string, string[]>;
  linksAmong(urns: readonly string[]): [string, string][];
  latestValues(query: { readonly urns: readonly string[]; readonly leaf: PointLeaf }): Map<string, string>;
  /** For each asset, given by its names, the result that the caller may see, or null. */
  checkResults(query: {
    readonly check: string;
    readonly assets: readonly (readonly string[])[];
  }): (CheckResult | null)[];
}
