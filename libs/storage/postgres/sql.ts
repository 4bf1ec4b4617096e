import type { EntityManager } from 'typeorm';

/** Where SQL runs: the pool, or one transaction. */
export interface Sql {
  query<Row>(statement: Statement, parameters?: readonly unknown[]): Promise<Row[]>;
  /** For TypeORM's repositories. */
  use<T>(work: (manager: EntityManager) => Promise<T>): Promise<T>;
}

/** Statements run in the order of the calls, and none waits for the answer to the one before. */
export interface Transaction extends Sql {
  /** Shares a round trip with what follows. If it fails, so does everything after it, with its error. */
  send(statement: Statement, parameters: readonly unknown[]): void;
}

/**
 * A statement that each connection plans once. Only for those whose best plan does not depend on a table's size: a plan
 * made for an empty catalog would be kept through its first ingestion.
 */
export interface Prepared {
  readonly name: string;
  readonly text: string;
}

/** A statement whose time grows with the catalog. It has no fixed deadline while the database is seen to be working on it. */
export interface Long {
  readonly text: string;
  readonly isLong: true;
}

export type Statement = string | Prepared | Long;

export function long(text: string): Long {
  return { text, isLong: true };
}

/** Joins the conditions whose value is given. The first `?` in each stands for its value. */
export function whereAll(candidates: readonly (readonly [condition: string, value: unknown])[]): {
  where: string;
  parameters: unknown[];
} {
  const given = candidates.filter(([, value]) => value != null);
  return {
    where: given.map(([condition], index) => condition.replace('?', () => `$${index + 1}`)).join(' AND ') || 'true',
    parameters: given.map(([, value]) => value),
  };
}

/** Postgres refused the data itself, so sending it again cannot help. Every other database error is an `unavailable` failure. */
export class DataError extends Error {}
