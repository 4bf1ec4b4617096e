import { encodeTableName, SCHEMAS, tableUrnPrefix } from '#core/tables';
import { NOTHING_READABLE, type Action, type Operation, type Principal, type ReadScope } from './principal.js';
import { resourceOf } from './resource.js';

/** `type` may be `*`. In `name`, `*` stands for any run of characters and nothing else is special. */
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

/** Any run of a table's name as its URN spells it. It never ends inside an escape. */
const ENCODED_RUN = '(?:[^%]|%2[589C]|%E2%90%9F)*';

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
      return byAction[action].some((grant) => (grant.type === '*' || grant.type === type) && matches(grant.name, name));
    },
  };
}

/** No backtracking, since the name comes from the caller. */
function matches(pattern: string, name: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return name === first;
  if (!name.startsWith(first)) return false;
  let end = first.length;
  for (const piece of pieces) {
    const at = name.indexOf(piece, end);
    if (at < 0) return false;
    end = at + piece.length;
  }
  return name.endsWith(last) && name.length - last.length >= end;
}

/** The same rule as `can`, turned from resources into URNs. */
function scopeOf(grants: readonly ResourceGrant[]): ReadScope {
  if (grants.some(({ type, name }) => type === '*' && name === '*')) return null;
  if (grants.length === 0) return NOTHING_READABLE;
  return `^(?:${grants.flatMap((grant) => [...tableExpressions(grant), entityExpression(grant)]).join('|')})$`;
}

function tableExpressions({ type, name }: ResourceGrant): string[] {
  const encodedName = name.split('*').map(encodeTableName).map(literal).join(ENCODED_RUN);
  return [...SCHEMAS]
    .filter(([, { resourceType, tableType }]) => tableType && (type === '*' || type === resourceType))
    .map(([schema]) => `${literal(tableUrnPrefix(schema))}${encodedName}\\)`);
}

function entityExpression({ type, name }: ResourceGrant): string {
  const ofType = type === '*' ? `(?!${literal(tableUrnPrefix())})` : `(?=urn:[^:]+:${literal(type)}:)`;
  return ofType + name.split('*').map(literal).join('.*');
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
