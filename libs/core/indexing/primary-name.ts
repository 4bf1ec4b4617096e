import { isDbt } from './name-links.js';

/** What decides which name of an asset is shown. */
export interface Standing {
  readonly urn: string;
  /** It is an entity, and not only mentioned by one. */
  readonly stored: boolean;
  readonly removed: boolean;
  /** Its `siblings` aspect says that it is primary. */
  readonly claims: boolean;
  readonly hasSchema: boolean;
}

/** The table that people query comes before the dbt nodes that describe it, and before a spelling that only lineage uses. */
export function primaryFirst<Name extends Standing>(names: readonly Name[]): Name[] {
  const rankOf = ({ urn, stored, removed, claims, hasSchema }: Standing): string =>
    [stored, !removed, claims, !isDbt(urn), hasSchema].map((merit) => (merit ? '0' : '1')).join('') + urn;
  return names.toSorted((a, b) => (rankOf(a) < rankOf(b) ? -1 : 1));
}
