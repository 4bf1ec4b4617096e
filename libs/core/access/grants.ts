import { SCHEMAS, tableIdOf } from '#core/tables';
import { NOBODY, type Action, type Operation, type Principal } from './principal.js';
import { matchesGlob, type ReadScope } from './read-scope.js';
import { resourceOf } from './resource.js';

/** `type` may be `*`. `name` is a glob. */
export interface ResourceGrant {
  readonly actions: readonly Action[];
  readonly type: string;
  readonly name: string;
}

export interface OperationGrant {
  readonly operations: readonly Operation[];
}

export type Grant = ResourceGrant | OperationGrant;
export type Rights = Pick<Principal, 'readScope' | 'can' | 'canRun'>;

/** Grants only add: what none of them allows is refused. */
export function rightsOf(grants: readonly Grant[]): Rights {
  const operations = new Set(grants.flatMap((grant) => ('operations' in grant ? grant.operations : [])));
  const granting = (action: Action): ResourceGrant[] =>
    grants.filter((grant): grant is ResourceGrant => 'actions' in grant && grant.actions.includes(action));
  const byAction = { READ: granting('READ'), WRITE: granting('WRITE') };
  return {
    readScope: scopeOf(byAction.READ),
    canRun: (operation) => operations.has(operation),
    can(action, urn) {
      const { type, name } = resourceOf(urn);
      return byAction[action].some(
        (grant) => (grant.type === '*' || grant.type === type) && matchesGlob(grant.name, name),
      );
    },
  };
}

/** A principal who may read a scope, and do nothing else. */
export function readerOf(readScope: ReadScope): Principal {
  const admits = (urn: string): boolean => {
    const [table, { type }] = [tableIdOf(urn), resourceOf(urn)];
    return (readScope ?? []).some((rule) =>
      'schema' in rule
        ? table?.schema === rule.schema && matchesGlob(rule.nameGlob, table.name)
        : !table && (rule.entityType === '*' || rule.entityType === type) && matchesGlob(rule.urnGlob, urn),
    );
  };
  return { ...NOBODY, readScope, can: (action, urn) => action === 'READ' && (readScope === null || admits(urn)) };
}

/** The same rule as `can`, turned from resources into URNs. */
function scopeOf(grants: readonly ResourceGrant[]): ReadScope {
  if (grants.some(({ type, name }) => type === '*' && name === '*')) return null;
  return grants.flatMap(({ type, name }) => [
    ...[...SCHEMAS]
      .filter(([, { resourceType, tableType }]) => tableType && (type === '*' || type === resourceType))
      .map(([schema]) => ({ schema, nameGlob: name })),
    { entityType: type, urnGlob: name },
  ]);
}
