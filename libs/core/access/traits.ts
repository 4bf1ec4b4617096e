import { memberOf, parseStored, type Json } from '#base/json';
import { assetOf, COLUMN_TYPE, entityTypeOf } from '#base/urn';

/** What an entity must be, as URNs. All that are given must hold. */
export interface Traits {
  /** It is in this domain, or in one below it. */
  readonly domain?: string;
  readonly tag?: string;
  /** This person owns it, or a group of theirs does. */
  readonly owner?: string;
}

/** The aspects in which an entity states each of its traits. */
export const TRAIT_ASPECTS = { domain: 'domains', tag: 'globalTags', owner: 'ownership' } as const;
export const PARENT_ASPECT = 'domainProperties';
export const GROUP_ASPECTS = ['groupMembership', 'nativeGroupMembership'] as const;

/** Where an aspect names other entities: in a field, which may be a list, or in a member of each item of it. */
export interface TraitPath {
  readonly field: string;
  readonly member?: string;
  readonly types: readonly string[];
}

/** Every aspect on which access can depend. */
export const TRAIT_PATHS: ReadonlyMap<string, TraitPath> = new Map([
  [TRAIT_ASPECTS.domain, { field: 'domains', types: ['domain'] }],
  [TRAIT_ASPECTS.tag, { field: 'tags', member: 'tag', types: ['tag'] }],
  [TRAIT_ASPECTS.owner, { field: 'owners', member: 'owner', types: ['corpuser', 'corpGroup'] }],
  [PARENT_ASPECT, { field: 'parentDomain', types: ['domain'] }],
  [GROUP_ASPECTS[0], { field: 'groups', types: ['corpGroup'] }],
  [GROUP_ASPECTS[1], { field: 'nativeGroups', types: ['corpGroup'] }],
]);

/** `statedIn` of an entity's logged value. What a plugin derives or shows on a broker never counts. */
export type Stated = (urn: string, aspectName: string) => readonly string[];

/** The URNs that a stored value names and that access can depend on. A column has no traits but its dataset's. */
export function statedIn(urn: string, aspectName: string, stored: string | null | undefined): string[] {
  const path = TRAIT_PATHS.get(aspectName);
  if (!path || !stored || entityTypeOf(urn) === COLUMN_TYPE) return [];
  const found = memberOf(parseStored(stored), path.field);
  const items: readonly (Json | undefined)[] = Array.isArray(found) ? found : [found];
  const named = items.map((item) => (path.member ? memberOf(item, path.member) : item));
  return [...new Set(named.filter((each) => typeof each === 'string'))].filter((each) =>
    path.types.includes(entityTypeOf(each)),
  );
}

export function hasTraits(urn: string, { domain, tag, owner }: Traits, stated: Stated): boolean {
  const own = (trait: keyof Traits): readonly string[] => stated(assetOf(urn), TRAIT_ASPECTS[trait]);
  return (
    (tag === undefined || own('tag').includes(tag)) &&
    (domain === undefined || own('domain').some((each) => domainsFrom(each, stated).has(domain))) &&
    (owner === undefined || selvesOf(owner, stated).some((self) => own('owner').includes(self)))
  );
}

/** A domain and all above it. A stored loop ends the walk. */
export function domainsFrom(domain: string, stated: Stated): Set<string> {
  const chain = new Set([domain]);
  for (const each of chain) for (const parent of stated(each, PARENT_ASPECT)) chain.add(parent);
  return chain;
}

/** A person and their groups. */
export function selvesOf(person: string, stated: Stated): string[] {
  return [person, ...GROUP_ASPECTS.flatMap((aspectName) => stated(person, aspectName))];
}
