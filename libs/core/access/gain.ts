import { COLUMN_TYPE, entityTypeOf, formatUrn } from '#base/urn';
import { isAllowed } from './allowed.js';
import { ACTIONS, type Action, type Principal } from './principal.js';
import { admitsName, type TraitRule } from './read-scope.js';
import { domainsFrom, hasTraits, PARENT_ASPECT, selvesOf, TRAIT_ASPECTS, TRAIT_PATHS, type Stated } from './traits.js';

const OWN_ASPECTS: readonly string[] = Object.values(TRAIT_ASPECTS);
const TYPES_WITH_COLUMNS = ['dataset', 'chart', 'dashboard'];
/** No glob spells it, so what covers a column of this name covers every column. */
const ANY_COLUMN = '\0';

export function hasTraitRules(principal: Principal): boolean {
  return ACTIONS.some((action) => principal.traitRules(action).length > 0);
}

/**
 * What the principal could do after a change of this aspect and not before it, in words; nothing if it gains nothing. The log
 * cannot say which assets a domain or a group has, so moving under a granted domain and joining a group always count.
 */
export function gainOf(
  principal: Principal,
  { urn, aspectName }: { readonly urn: string; readonly aspectName: string },
  before: Stated,
  after: Stated,
): string | undefined {
  if (!TRAIT_PATHS.has(aspectName)) return undefined;
  const gained = OWN_ASPECTS.includes(aspectName) ? byTraits : aspectName === PARENT_ASPECT ? byParent : byGroup;
  for (const action of ACTIONS) {
    for (const rule of principal.traitRules(action)) {
      const what = gained({ principal, action, rule, urn, before, after });
      if (what) return `${action} on ${what}`;
    }
  }
  return undefined;
}

interface Question {
  readonly principal: Principal;
  readonly action: Action;
  readonly rule: TraitRule;
  readonly urn: string;
  readonly before: Stated;
  readonly after: Stated;
}

function byTraits({ principal, action, rule, urn, before, after }: Question): string | undefined {
  if (!hasTraits(urn, rule, after) || hasTraits(urn, rule, before)) return undefined;
  const isNamed = admitsName(rule.names, urn);
  if (isNamed && !isAllowed(principal, action, urn, before)) return 'this entity';
  const namesColumns = rule.names.some((name) => 'entityType' in name && ['*', COLUMN_TYPE].includes(name.entityType));
  if (!TYPES_WITH_COLUMNS.includes(entityTypeOf(urn)) || !(isNamed || namesColumns)) return undefined;
  return isAllowed(principal, action, formatUrn(COLUMN_TYPE, [urn, ANY_COLUMN]), before) ? undefined : 'its columns';
}

function byParent({ principal, action, rule, urn, before, after }: Question): string | undefined {
  if (rule.domain === undefined || !domainsFrom(urn, after).has(rule.domain)) return undefined;
  const above = domainsFrom(urn, before);
  const apartFromDomain = ({ names, tag, owner }: TraitRule): string => JSON.stringify([names, tag, owner]);
  const wasHeld = principal
    .traitRules(action)
    .some((other) => above.has(other.domain ?? '') && apartFromDomain(other) === apartFromDomain(rule));
  return wasHeld ? undefined : 'the assets of this domain';
}

function byGroup({ rule, urn, before, after }: Question): string | undefined {
  if (rule.owner !== urn) return undefined;
  const known = new Set(selvesOf(urn, before));
  const joined = selvesOf(urn, after).find((group) => !known.has(group));
  return joined && `what ${joined} owns`;
}
