import type { Mutator } from '#core/plugin-sdk';

type Owner = { owner: string; type: string; typeUrn?: string };
type Ownership = { owners: Owner[]; ownerTypes?: Record<string, string[]> };

/** Keeps `ownerTypes`, the owners grouped by their type, in step with `owners`. */
export const ownerTypes: Mutator<Ownership> = {
  onWrite({ value }) {
    if (value.owners.length === 0 && !value.ownerTypes) return undefined;
    const groups = new Map<string, Set<string>>();
    for (const owner of value.owners) {
      const key = typeKey(owner);
      groups.set(key, (groups.get(key) ?? new Set<string>()).add(owner.owner));
    }
    return { ...value, ownerTypes: Object.fromEntries([...groups].map(([key, owners]) => [key, [...owners]])) };
  },
};

/** DataHub's clients expect dots in these keys to be escaped. */
function typeKey({ type, typeUrn }: Owner): string {
  return (typeUrn ?? `urn:li:ownershipType:__system__${type.toLowerCase()}`).replaceAll('.', '%2E');
}
