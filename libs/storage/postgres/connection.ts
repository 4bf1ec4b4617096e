import type pg from 'pg';
import { QueryFailedError, type EntityManager } from 'typeorm';
import { Failure, messageOf } from '#base/errors';
import { DataError, type Prepared, type Transaction } from './sql.js';

const DATA_ERROR_CLASS = /^(22|23|54)/;
/** A prepared statement is unknown, or known already: a pooler is sharing sessions without tracking them. */
const MIXED_SESSIONS = new Set(['26000', '42P05']);

/** What the connections of one database have learnt about it. */
export interface ServerFeatures {
  preparesStatements: boolean;
}

/** One use of a pooled connection, in `pg`'s pipeline mode. After a statement has failed, no other is sent. */
export class Connection implements Transaction {
  /** The first, of which any later ones are only consequences. */
  failure?: Error;

  constructor(
    private readonly client: pg.Client,
    private readonly manager: EntityManager,
    private readonly features: ServerFeatures,
  ) {}

  query<Row>(statement: string | Prepared, parameters: readonly unknown[] = []): Promise<Row[]> {
    if (this.failure) return Promise.reject(this.failure);
    const { name, text } = typeof statement === 'string' ? { name: undefined, text: statement } : statement;
    const query = { name: this.features.preparesStatements ? name : undefined, text, values: [...parameters] };
    this.shareWrite();
    return new Promise((resolve, reject) => {
      this.client.query(query, (error: Error | null, result) => {
        if (error) this.fail(error);
        if (this.failure) reject(this.failure);
        else resolve(result.rows as Row[]);
      });
    });
  }

  send(statement: string | Prepared, parameters: readonly unknown[] = []): void {
    this.query(statement, parameters).catch(() => undefined);
  }

  use<T>(work: (manager: EntityManager) => Promise<T>): Promise<T> {
    return work(this.manager).catch(rethrowClassified);
  }

  /** Returns when every statement has been answered. It fails only on a connection that has ended, and so rolled back. */
  async rollBack(): Promise<void> {
    await this.client.query('ROLLBACK').catch(() => undefined);
  }

  private fail(error: Error): void {
    if (MIXED_SESSIONS.has(codeOf(error))) this.features.preparesStatements = false;
    this.failure ??= classified(error);
  }

  /** The statements of one turn of the event loop leave in one write. */
  private shareWrite(): void {
    const { stream } = this.client.connection;
    if (stream.writableCorked > 0) return;
    stream.cork();
    process.nextTick(() => stream.uncork());
  }
}

export function rethrowClassified(error: unknown): never {
  throw classified(error);
}

/** The driver's own error may carry the statement's parameters, which must not reach a log. */
function classified(error: unknown): Error {
  if (DATA_ERROR_CLASS.test(codeOf(error))) return new DataError(messageOf(error));
  return new Failure('unavailable', `the database is unavailable: ${messageOf(error)}`);
}

function codeOf(error: unknown): string {
  const { code } = (error instanceof QueryFailedError ? error.driverError : error) as { code?: unknown };
  return typeof code === 'string' ? code : '';
}
