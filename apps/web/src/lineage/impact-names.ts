import type { AffectedAsset, ImpactReply } from '#core/api';
import { guessName } from '../ui/names.js';

export type NameOf = (urn: string) => string;

export function namerOf({ displayNames }: ImpactReply): NameOf {
  return (urn) => displayNames?.[urn] ?? guessName(urn);
}

/** Why an asset is not traced; empty if it is. */
export function reasonOf({ gap }: AffectedAsset, nameOf: NameOf): string {
  return gap ? `No column lineage from ${nameOf(gap.upstream)} to ${nameOf(gap.downstream)}` : '';
}
