import type { EntityManager } from 'typeorm';
import { codeOf, type Faults } from './faults.js';
import type { Statement, Transaction } from './sql.js';
import type { TimedClient } from './timed-client.js';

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
  /** Postgres's code for that failure. */
  failureCode?: string;
  /** How many statements have succeeded. */
  answered = 0;

  constructor(
    readonly client: TimedClient,
    private readonly manager: EntityManager,
    private readonly features: ServerFeatures,
    private readonly faults: Faults,
  ) {}

  query<Row>(statement: Statement, parameters: readonly unknown[] = []): Promise<Row[]> {
    if (this.failure) return Promise.reject(this.failure);
    const given: { text: string; name?: string; isLong?: boolean } =
      typeof statement === 'string' ? { text: statement } : statement;
    const name = this.features.preparesStatements ? given.name : undefined;
    this.shareWrite();
    return new Promise((resolve, reject) => {
      this.client.run({ name, text: given.text, values: [...parameters] }, given.isLong ?? false, (error, result) => {
        if (error) this.fail(error);
        if (this.failure) return reject(this.failure);
        this.answered++;
        resolve(result?.rows as Row[]);
      });
    });
  }

  send(statement: Statement, parameters: readonly unknown[] = []): void {
    this.query(statement, parameters).catch(() => undefined);
  }

  use<T>(work: (manager: EntityManager) => Promise<T>): Promise<T> {
    return work(this.manager).catch((error: unknown) => Promise.reject(this.fail(error)));
  }

  /** Returns when every statement has been answered. It fails only on a connection that has ended, and so rolled back. */
  async rollBack(): Promise<void> {
    await this.client.query('ROLLBACK').catch((error: unknown) => this.fail(error));
  }

  private fail(error: unknown): Error {
    if (MIXED_SESSIONS.has(codeOf(error))) this.features.preparesStatements = false;
    this.failureCode ??= codeOf(error);
    return (this.failure ??= this.faults.classify(error));
  }

  /** The statements of one turn of the event loop leave in one write. */
  private shareWrite(): void {
    const { stream } = this.client.connection;
    if (stream.writableCorked > 0) return;
    stream.cork();
    process.nextTick(() => stream.uncork());
  }
}
