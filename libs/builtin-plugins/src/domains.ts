import type { Mutator, Validator } from '#plugin-sdk';

type Association = { domain: string };
type Domains = { domains: string[]; domainAssociations?: Association[] };

/** The aspect lists its domains twice, bare and with context. Whichever list a write changes, the other follows. */
export const syncDomains: Mutator<Domains> = {
  onWrite({ value, previous }) {
    if (value.domainAssociations && sameMembers(value.domains, associated(value))) return undefined;
    if (!value.domainAssociations || sameMembers(associated(value), associated(previous)))
      return { ...value, domainAssociations: associate(value.domains, value.domainAssociations, previous) };
    if (sameMembers(value.domains, previous?.domains ?? []))
      return { ...value, domains: [...new Set(associated(value))] };
    // Older clients send an empty list for the field that they do not know.
    if (value.domainAssociations.length === 0)
      return { ...value, domainAssociations: associate(value.domains, undefined, previous) };
    return undefined;
  },
};

/** Refuses a write that changed both lists in different ways: there is no telling which was meant. */
export const domainsAgree: Validator<Domains> = {
  preCommit({ value }) {
    if (!value?.domainAssociations || sameMembers(value.domains, associated(value))) return undefined;
    return {
      path: 'domainAssociations',
      message: 'names other domains than "domains" does; change one of the two lists, or both alike',
    };
  },
};

function associate(domains: string[], sent: Association[] | undefined, previous: Domains | undefined): Association[] {
  const known = new Map<string, Association[]>(domains.map((domain) => [domain, []]));
  for (const association of sent ?? previous?.domainAssociations ?? [])
    known.get(association.domain)?.push(association);
  return [...known].flatMap(([domain, kept]) => (kept.length > 0 ? kept : [{ domain }]));
}

function associated(aspect: Domains | undefined): string[] {
  return (aspect?.domainAssociations ?? []).map(({ domain }) => domain);
}

function sameMembers(a: string[], b: string[]): boolean {
  const [left, right] = [new Set(a), new Set(b)];
  return left.size === right.size && a.every((member) => right.has(member));
}
