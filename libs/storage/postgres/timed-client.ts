import { randomBytes } from 'node:crypto';
import pg from 'pg';

const LONG_TIMEOUT_MS = 24 * 3_600_000;
/** One look may come while the statement or its answer is on the way. */
const MAX_MISSES = 2;
const CLOSE_TIMEOUT_MS = 2000;

/** What a connection needs from outside itself to keep its deadlines. */
export interface Supervisor {
  readonly timeoutMs: number;
  /** Whether the database is working on a statement that begins with this text. Never rejects. */
  isRunning(prefix: string): Promise<boolean>;
  /** Asks the database to stop what a connection is doing. Returns soon, and never rejects. */
  cancel(client: pg.Client): Promise<void>;
}

export class StatementTimeout extends Error {}

interface Pending {
  readonly text: string;
  /** The comment by which a long statement is found among the database's activity. */
  readonly tag: string | undefined;
  readonly answer: (error: Error | null, result?: pg.QueryResult) => void;
  misses: number;
  waitedMs: number;
}

/**
 * A connection whose statements all have a deadline. It is kept on this side, so it holds when the link is silent, and costs
 * no round trip. A long statement may pass it for as long as the database is seen to be working on it.
 */
export class TimedClient extends pg.Client {
  static made = 0;

  /** Makes long statements of those that come through `query`, as TypeORM's do. */
  allLong = false;
  /** Its place among all connections, in the order in which they were made. */
  readonly serial = ++TimedClient.made;

  private readonly pending: Pending[] = [];
  private timer?: NodeJS.Timeout;
  private timedOut?: StatementTimeout;

  constructor(
    config: pg.ClientConfig | undefined,
    private readonly supervisor: Supervisor,
  ) {
    super(config);
    // Between the pool handing it out and TypeORM taking it, nobody listens, and an error would end the process.
    this.on('error', () => undefined);
    this.once('end', () => clearTimeout(this.timer));
  }

  override query = ((text: string, values?: unknown[]) =>
    new Promise((resolve, reject) =>
      this.run({ text, values }, this.allLong, (error, result) => (error ? reject(error) : resolve(result))),
    )) as pg.Client['query'];

  run(statement: pg.QueryConfig, isLong: boolean, answer: Pending['answer']): void {
    if (this.timedOut) return answer(this.timedOut);
    const tag = isLong ? `/* ${randomBytes(8).toString('hex')} */ ` : undefined;
    const entry: Pending = { text: statement.text, tag, answer, misses: 0, waitedMs: 0 };
    if (this.pending.push(entry) === 1) this.restartTimer();
    const sent = tag ? { text: tag + statement.text, values: statement.values } : statement;
    super.query(sent, (error: Error | null, result) => {
      const place = this.pending.indexOf(entry);
      if (place < 0) return;
      this.pending.splice(place, 1);
      if (this.pending.length > 0) this.restartTimer();
      answer(error, result);
    });
  }

  /** Whether a pooler is in between: one makes up the process id that it greets a client with. */
  async isPooled(): Promise<boolean> {
    const { rows } = await this.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
    return rows[0]?.pid !== (this as { processID?: number }).processID;
  }

  /** Does not wait long for a goodbye that a silent link would never bring. */
  override end(callback?: (error: Error) => void): Promise<void> {
    setTimeout(() => this.connection.stream.destroy(), CLOSE_TIMEOUT_MS).unref();
    return callback ? Promise.resolve(super.end(callback)) : super.end();
  }

  private restartTimer(): void {
    this.timer ??= setTimeout(() => {
      const [oldest] = this.pending;
      // If it was this process that stalled, the answer is waiting to be read.
      if (oldest) setImmediate(() => void this.overdue(oldest));
    }, this.supervisor.timeoutMs).unref();
    this.timer.refresh();
  }

  private async overdue(entry: Pending): Promise<void> {
    if (this.pending[0] !== entry) return;
    entry.waitedMs += this.supervisor.timeoutMs;
    if (entry.tag && entry.waitedMs < LONG_TIMEOUT_MS) {
      entry.misses = (await this.supervisor.isRunning(entry.tag)) ? 0 : entry.misses + 1;
      if (this.pending[0] !== entry) return;
      if (entry.misses < MAX_MISSES) return this.restartTimer();
    }
    this.timedOut = new StatementTimeout(
      `a statement got no answer in ${entry.waitedMs / 1000} s (--database-timeout)`,
    );
    const abandoned = this.pending.splice(0);
    // Cancelling a commit that waits for a synchronous standby would publish it without that copy.
    if (entry.text !== 'COMMIT') await this.supervisor.cancel(this);
    this.connection.stream.destroy();
    for (const { answer } of abandoned) answer(this.timedOut);
  }
}
