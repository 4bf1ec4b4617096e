import { SCHEMAS } from '#core/tables';
import { NOBODY, type Action, type Operation, type Principal } from './principal.js';
import {
  admitsName,
  matchesGlob,
  nameRulesOf,
  traitRulesOf,
  type Hiding,
  type NameRule,
  type ReadScope,
  type TraitRule,
} from './read-scope.js';
import { resourceOf } from './resource.js';

/** `type` may be `*`. `name` is a glob. `domain`, `tag` and `owned` each narrow it further. */
export interface ResourceGrant {
  readonly actions: readonly Action[];
  readonly type: string;
  readonly name: string;
  readonly domain?: string;
  readonly tag?: string;
  readonly owned?: true;
}

export interface OperationGrant {
  readonly operations: readonly Operation[];
}

export type Grant = ResourceGrant | OperationGrant | Hiding;
export type Rights = Pick<Principal, 'readScope' | 'can' | 'traitRules' | 'canRun'>;

/** Grants only add: what none of them allows is refused. `owned` is about the actor. */
export function rightsOf(grants: readonly Grant[], actor = NOBODY.actor): Rights {
  const operations = new Set(grants.flatMap((grant) => ('operations' in grant ? grant.operations : [])));
  const granting = (action: Action): ResourceGrant[] =>
    grants.filter((grant): grant is ResourceGrant => 'actions' in grant && grant.actions.includes(action));
  const byName = { READ: granting('READ').filter(isByName), WRITE: granting('WRITE').filter(isByName) };
  const readable = scopeOf(granting('READ'), actor);
  const readScope = readable && [...readable, ...grants.filter((grant) => 'hideReferences' in grant).slice(0, 1)];
  const byTraits = { READ: traitRulesOf(readScope), WRITE: traitRulesOf(scopeOf(granting('WRITE'), actor)) };
  return {
    readScope,
    canRun: (operation) => operations.has(operation),
    traitRules: (action) => byTraits[action],
    can(action, urn) {
      const { type, name } = resourceOf(urn);
      return byName[action].some(
        (grant) => (grant.type === '*' || grant.type === type) && matchesGlob(grant.name, name),
      );
    },
  };
}

/** A principal who may read a scope, and do nothing else. */
export function readerOf(readScope: ReadScope): Principal {
  const [names, traits] = [readScope && nameRulesOf(readScope), traitRulesOf(readScope)];
  return {
    ...NOBODY,
    readScope,
    can: (action, urn) => action === 'READ' && (names === null || admitsName(names, urn)),
    traitRules: (action) => (action === 'READ' ? traits : []),
  };
}

function isByName({ domain, tag, owned }: ResourceGrant): boolean {
  return domain === undefined && tag === undefined && !owned;
}

/** The same rule as `can`, turned from resources into URNs, and the rules by traits. */
function scopeOf(grants: readonly ResourceGrant[], actor: string): ReadScope {
  if (grants.some((grant) => grant.type === '*' && grant.name === '*' && isByName(grant))) return null;
  return grants.flatMap((grant): (NameRule | TraitRule)[] =>
    isByName(grant)
      ? namesOf(grant)
      : [{ names: namesOf(grant), domain: grant.domain, tag: grant.tag, owner: grant.owned && actor }],
  );
}

function namesOf({ type, name }: ResourceGrant): NameRule[] {
  return [
    ...[...SCHEMAS]
      .filter(([, { resourceType, tableType }]) => tableType && (type === '*' || type === resourceType))
      .map(([schema]) => ({ schema, nameGlob: name })),
    { entityType: type, urnGlob: name },
  ];
}
