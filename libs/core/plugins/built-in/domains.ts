import type { Mutator, Validator } from '#core/plugin-sdk';

type Association = { domain: string };
type Domains = { domains: string[]; domainAssociations?: Association[] };

/** The aspect lists its domains twice, bare and with context. Whichever list a write changes, the other follows. */
export const syncDomains: Mutator<Domains> = {
  onWrite({ changeType, value, previous }) {
    const sent = associated(value);
    if (value.domainAssociations && sameMembers(value.domains, sent)) return undefined;
    // Unless a patch emptied it, an empty list is what a client sends for a field that it does not use.
    const unused = sent.length === 0 && (changeType !== 'PATCH' || !value.domainAssociations);
    if (unused || sameMembers(sent, associated(previous)))
      return { ...value, domainAssociations: associate(value, previous) };
    if (sameMembers(value.domains, previous?.domains ?? [])) return { ...value, domains: [...new Set(sent)] };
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

function associate({ domains, domainAssociations = [] }: Domains, previous: Domains | undefined): Association[] {
  const candidates = domainAssociations.length > 0 ? domainAssociations : (previous?.domainAssociations ?? []);
  const known = new Map<string, Association[]>(domains.map((domain) => [domain, []]));
  for (const association of candidates) known.get(association.domain)?.push(association);
  return [...known].flatMap(([domain, kept]) => (kept.length > 0 ? kept : [{ domain }]));
}

function associated(aspect: Domains | undefined): string[] {
  return (aspect?.domainAssociations ?? []).map(({ domain }) => domain);
}

function sameMembers(a: string[], b: string[]): boolean {
  const [left, right] = [new Set(a), new Set(b)];
  return left.size === right.size && a.every((member) => right.has(member));
}
