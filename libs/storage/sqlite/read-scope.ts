import type { Database } from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { assetOf } from '#base/urn';
import { admitsName, isCandidate, nameRulesOf, traitRulesOf, type ReadScope } from '#core/access';
import { holdersOf, stampOf, traitTests } from './read/traits.js';

/** A scope as it stands in one state of a replica. */
export interface CompiledScope {
  /** Equal ids admit the same URNs. */
  readonly id: number;
  /** It runs no statement, so SQLite may call it for each row. */
  readonly admits: (urn: string) => boolean;
}

const MAX_SCOPES = 64;
/** What the scopes that a thread remembers may hold together, in URNs. */
const MAX_URNS = 1_000_000;

const compiledFor = new WeakMap<Database, LRUCache<string, CompiledScope>>();
let lastId = 0;

/** Call it on the query's snapshot. The entities that have a trait are read again only when one has gained or lost it. */
export function compileScope(db: Database, scope: NonNullable<ReadScope>): CompiledScope {
  const known = compiledFor.get(db) ?? new LRUCache<string, CompiledScope>({ max: MAX_SCOPES, maxSize: MAX_URNS });
  compiledFor.set(db, known);
  const rules = traitRulesOf(scope).map((rule) => ({ rule, tests: traitTests(db, rule) }));
  const key = JSON.stringify([scope, rules.map(({ tests }) => stampOf(db, tests))]);
  const found = known.get(key);
  if (found) return found;

  const names = nameRulesOf(scope);
  const held = rules.map(({ rule, tests }) => ({ rule, holders: new Set(holdersOf(db, tests)) }));
  const byTraits = (urn: string): boolean => {
    const asset = assetOf(urn);
    return held.some(({ rule, holders }) => holders.has(asset) && isCandidate(rule, urn));
  };
  const compiled = {
    id: ++lastId,
    admits: (urn: string) => admitsName(names, urn) || (held.length > 0 && byTraits(urn)),
  };
  const size = held.reduce((sum, { holders }) => sum + holders.size, 1);
  known.set(key, compiled, { size: Math.min(size, MAX_URNS) });
  return compiled;
}
