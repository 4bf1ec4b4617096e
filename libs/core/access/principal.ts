import { Failure } from '#base/errors';
import type { ReadScope, TraitRule } from './read-scope.js';
import { CONFIG_URN, resourceOf } from './resource.js';

export const ACTIONS = ['READ', 'WRITE'] as const;
export type Action = (typeof ACTIONS)[number];

/** What needs a grant of its own. `rollback` covers listing runs too; `sync` reads the log, and `push` feeds a broker. */
export const OPERATIONS = ['purge', 'trim', 'rollback', 'export', 'sync', 'verify', 'push'] as const;
export type Operation = (typeof OPERATIONS)[number];

/** Enough to find a principal's rights again later, without its credential. */
export interface LastingIdentity {
  readonly name: string;
  /** What an issuer last said of the person, and when. Absent for a principal of the auth file. */
  readonly oidc?: { readonly issuer: string; readonly groups: readonly string[]; readonly seenAt: number };
}

/** Who asks. Every proposal and every query carries one. */
export interface Principal {
  /** The URN that the log records as the author of its changes. */
  readonly actor: string;
  readonly readScope: ReadScope;
  /** The `Authorization` header that it came with, which a broker passes on to the coordinator. */
  readonly credential?: string;
  /** Absent on a server without access control. */
  readonly identity?: LastingIdentity;
  /** Aborts when nobody waits for the answer any more. Queries stop at it; writes do not. */
  readonly signal?: AbortSignal;
  /** Told by how many changes an answer is behind the log. A caller without it is refused such an answer. */
  readonly onBehind?: (behind: number | 'unknown') => void;
  /** Whether the URN alone allows it. A no is final only without `traitRules`: ask `Catalog.permitted`, or `isAllowed`. */
  can(action: Action, urn: string): boolean;
  /** What else allows it, depending on what the entity is. */
  traitRules(action: Action): readonly TraitRule[];
  canRun(operation: Operation): boolean;
}

export function withSignal(principal: Principal, signal: AbortSignal): Principal {
  return forRequest(principal, { signal });
}

export function withBehindReport(principal: Principal, onBehind: Principal['onBehind']): Principal {
  return forRequest(principal, { onBehind });
}

function forRequest(principal: Principal, added: Pick<Principal, 'signal' | 'onBehind'>): Principal {
  return {
    ...principal,
    ...added,
    get readScope() {
      return principal.readScope;
    },
  };
}

function unrestricted(actor: string): Principal {
  return { actor, readScope: null, can: () => true, traitRules: () => [], canRun: () => true };
}

/** Cadastre itself: the author of seed data and of the logged model. */
export const SYSTEM = unrestricted('urn:li:corpuser:__datahub_system');

/** Every caller of a server that runs without access control. */
export const ANONYMOUS = unrestricted('urn:li:corpuser:anonymous');

/** The caller of an open route on a server with access control. */
export const NOBODY: Principal = {
  actor: ANONYMOUS.actor,
  readScope: [],
  can: () => false,
  traitRules: () => [],
  canRun: () => false,
};

/** It says nothing of the entity, which may not exist. */
export function forbidden({ actor }: Principal, action: Action, urn: string): Failure {
  const { type, name } = resourceOf(urn);
  return new Failure('forbidden', `${actor} lacks ${action} on ${name === urn ? urn : `${type} ${name}`}`);
}

/** What Druid asks of whoever sends deltas. */
export function requireConfigWrite(principal: Principal): void {
  if (!principal.can('WRITE', CONFIG_URN)) throw forbidden(principal, 'WRITE', CONFIG_URN);
}

export function requireOperation(principal: Principal, operation: Operation): void {
  if (!principal.canRun(operation))
    throw new Failure('forbidden', `${principal.actor} lacks the grant to ${operation}`);
}

export function operationsOf(principal: Principal): Operation[] {
  return OPERATIONS.filter((operation) => principal.canRun(operation));
}
