import { assetOf } from '#base/urn';
import { forbidden, type Action, type Principal } from './principal.js';
import { isCandidate } from './read-scope.js';
import { hasTraits, statedIn, type Stated } from './traits.js';

/** The whole rule. */
export function isAllowed(principal: Principal, action: Action, urn: string, stated: Stated): boolean {
  return (
    principal.can(action, urn) ||
    principal.traitRules(action).some((rule) => isCandidate(rule, urn) && hasTraits(urn, rule, stated))
  );
}

/** False if nothing that is stored could allow it. */
export function mightBeAllowed(principal: Principal, action: Action, urn: string): boolean {
  return principal.can(action, urn) || principal.traitRules(action).some((rule) => isCandidate(rule, urn));
}

/** An early refusal that reads nothing. It allows nothing either: the commit, or the read that follows, still decides. */
export function refuseEarly(principal: Principal, action: Action, urn: string): void {
  if (!mightBeAllowed(principal, action, urn)) throw forbidden(principal, action, urn);
}

export interface LoggedValues {
  logged(
    urns: readonly string[],
    aspectNames: readonly string[],
  ): Promise<readonly { urn: string; aspectName: string; value: string }[]>;
}

/** Those of the URNs on which the principal may act now, in order. It reads once for each level of domains, at most. */
export async function permitted(
  principal: Principal,
  action: Action,
  urns: readonly string[],
  values: LoggedValues,
): Promise<string[]> {
  if (principal.traitRules(action).length === 0) return urns.filter((urn) => principal.can(action, urn));
  // The database takes no NUL, and no stored key has one.
  const storable = urns.filter((urn) => principal.can(action, urn) || !assetOf(urn).includes('\0'));
  return withStated(values, (stated) => storable.filter((urn) => isAllowed(principal, action, urn, stated)));
}

/** Throws for the first URN that `permitted` leaves out. */
export async function requirePermitted(
  principal: Principal,
  action: Action,
  urns: readonly string[],
  values: LoggedValues,
): Promise<void> {
  const allowed = await permitted(principal, action, urns, values);
  const refused = urns.find((urn, at) => urn !== allowed[at]);
  if (refused !== undefined) throw forbidden(principal, action, refused);
}

/** Runs a pure function again, with what it read loaded, until it reads nothing new. */
async function withStated<Result>(values: LoggedValues, work: (stated: Stated) => Result): Promise<Result> {
  const known = new Map<string, readonly string[]>();
  for (;;) {
    const [urns, aspectNames] = [new Set<string>(), new Set<string>()];
    const result = work((urn, aspectName) => {
      const found = known.get(`${aspectName} ${urn}`);
      if (found) return found;
      urns.add(urn);
      aspectNames.add(aspectName);
      return [];
    });
    if (urns.size === 0) return result;
    for (const urn of urns) for (const aspectName of aspectNames) known.set(`${aspectName} ${urn}`, []);
    for (const { urn, aspectName, value } of await values.logged([...urns], [...aspectNames]))
      known.set(`${aspectName} ${urn}`, statedIn(urn, aspectName, value));
  }
}
