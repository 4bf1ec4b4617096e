import type { JsonObject } from '#base/json';
import type { EntityRef, Reads } from './reads.js';

/** The other names of its asset, as a `siblings` aspect. DataHub's server stores one for a dbt model; here the index joins them. */
export async function impliedSiblings({ urn, past }: EntityRef, reads: Reads): Promise<JsonObject | undefined> {
  if (past) return undefined;
  const names = await reads.batched(assetNames, urn);
  const siblings = names.filter((name) => name !== urn);
  return siblings.length > 0 ? { siblings, primary: names[0] === urn } : undefined;
}

export function assetNames(urns: readonly string[], reads: Reads): Promise<string[][]> {
  return reads.query(({ search }) => search.assetNames({ urns }, reads.principal));
}
