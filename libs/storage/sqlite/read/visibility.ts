import type { Database } from 'better-sqlite3';
import type { ReadScope } from '#core/access';
import { compileScope, type CompiledScope } from '../read-scope.js';
import { FOREVER } from '../schema.js';

/** The parameters that the conditions below read. */
export interface View {
  readonly scope: number | null;
  /** The sequence at which rows must hold. */
  readonly at: number;
  /** 1 to show soft-deleted entities. */
  readonly withRemoved: number;
}

export const NOW = FOREVER - 1;

/** The scope of the query that each connection is running. */
const running = new WeakMap<Database, CompiledScope>();

export function viewOf(db: Database, scope: ReadScope, includeRemoved = false, at = NOW): View {
  return { scope: scopeParameter(db, scope), at, withRemoved: Number(includeRemoved) };
}

/** The value of `@scope`. It serves until the connection is given another scope. */
export function scopeParameter(db: Database, scope: ReadScope): number | null {
  if (scope === null) return null;
  const compiled = compileScope(db, scope);
  running.set(db, compiled);
  return compiled.id;
}

/** `readable` for code. */
export function mayRead(db: Database, scope: View['scope'], urn: string): boolean {
  if (scope === null) return true;
  const compiled = running.get(db);
  if (compiled?.id !== scope) throw new Error('a view was used after its query');
  return compiled.admits(urn);
}

export function registerReadScopes(db: Database): void {
  db.function('may_read', { deterministic: true }, (scope: number, urn: string) => Number(mayRead(db, scope, urn)));
}

export function readable(node: string): string {
  return `(@scope IS NULL OR may_read(@scope, ${node}.urn))`;
}

/** A column is deleted with the entity that has it. */
export function present(node: string): string {
  return `NOT EXISTS (
    SELECT 1 FROM removals r WHERE r.node IN (${node}.id, ${node}.parent) AND ${holds('r')} AND (r.hard OR NOT @withRemoved))`;
}

export function visible(node: string): string {
  return `${readable(node)} AND ${present(node)}`;
}

/**
 * `visible` for a node of lineage. Deleting a column's own entity takes only its tags and texts: that happens when its table is
 * deleted, and must not hide the column of a new table.
 */
export function inLineage(node: string): string {
  return `${readable(node)} AND NOT EXISTS (
    SELECT 1 FROM removals r WHERE r.node IN (${node}.id, ${node}.parent) AND ${holds('r')}
      AND iif(r.hard, r.node = coalesce(${node}.parent, ${node}.id), NOT @withRemoved))`;
}

export function holds(row: string): string {
  return `${row}.until > @at AND ${row}.since <= @at`;
}

/** An edge `e` is a fact from its owner's aspect, so it takes the right to read that. */
export const OWNER_READABLE = `(@scope IS NULL OR may_read(@scope, (SELECT urn FROM nodes WHERE id = e.owner)))`;

/** The job or query of an edge `e`, or null if it has none that the caller may read. */
export const VIA = `(SELECT via.urn FROM nodes via WHERE via.id = e.via AND ${readable('via')})`;

/** A condition that an optional list, given by `listOrNull`, holds the value. */
export function among(value: string, list: string): string {
  return `(${list} IS NULL OR ${value} IN (SELECT value FROM json_each(${list})))`;
}

export function listOrNull(items: readonly string[] | undefined): string | null {
  return items?.length ? JSON.stringify(items) : null;
}
