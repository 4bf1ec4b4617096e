import { pause } from '#base/async';
import type { Cursor } from '#core/events';
import type { Database } from './database.js';
import type { Faults } from './faults.js';
import { LogTail, type Tail } from './log-tail.js';
import { HEAD_CHANNEL, OWN_MARK } from './log-transaction.js';
import type { PostgresServer } from './postgres-server.js';
import type { TimedClient } from './timed-client.js';

const RECONNECT_MS = 1000;
const HEARTBEAT_MS = 10_000;
const POLL_MS = 250;

/** Wakes those who wait for the log to grow: at once for this process's commits, and by LISTEN or polling for other coordinators'. */
export class HeadWatch {
  private latest = 0;
  private readonly listeners = new Set<() => void>();
  private readonly tail = new LogTail();
  private client?: TimedClient;
  private readonly closed = new AbortController();

  constructor(database: Database | undefined) {
    if (database?.server) void this.follow(database.server, database.faults);
  }

  /** Takes a commit of this process. Another's later commit may have been announced first. */
  committed(commit: Tail): void {
    this.tail.add(commit);
    this.announce(Math.max(commit.head.sequence, this.latest));
  }

  /** What follows a cursor, if this process committed all of it just now. */
  tailAfter(cursor: Cursor): Tail | undefined {
    return this.tail.after(cursor, this.latest);
  }

  announce(sequence: number): void {
    this.latest = sequence;
    for (const listener of [...this.listeners]) listener();
  }

  /** Resolves when the log may have passed `sequence`, after `ms`, or on abort. A hint only: the caller reads the database. */
  wait(sequence: number, ms: number, signal?: AbortSignal): Promise<void> {
    if (this.latest > sequence || signal?.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.listeners.delete(onAnnounce);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      const onAnnounce = (): void => void (this.latest > sequence && wake());
      const timer = setTimeout(wake, ms);
      this.listeners.add(onAnnounce);
      signal?.addEventListener('abort', wake);
    });
  }

  /**
   * Takes a head that was read from the database. It is higher if a notification was lost, and lower after a restore from
   * an older dump, unless something was announced while it was being read.
   */
  correct(head: number, announcedBefore: number): void {
    if (head > this.latest) this.announce(head);
    else if (this.latest === announcedBefore) this.latest = head;
  }

  get announced(): number {
    return this.latest;
  }

  async close(): Promise<void> {
    this.closed.abort();
    await this.client?.end();
  }

  private async follow(server: PostgresServer, faults: Faults): Promise<void> {
    do {
      try {
        this.client = await server.connect();
        await this.listen(this.client);
      } catch (error) {
        if (!this.closed.signal.aborted) faults.classify(error);
      }
      await this.client?.end();
    } while (await pause(RECONNECT_MS, this.closed.signal));
  }

  /** Returns when the connection has ended. Reading the head now and then finds out a link that has fallen silent. */
  private async listen(client: TimedClient): Promise<void> {
    const ended = new AbortController();
    if (this.closed.signal.aborted) return;
    client.on('error', () => ended.abort()).on('end', () => ended.abort());
    client.on('notification', ({ payload = '' }) => {
      // Our own may overtake the reply to its commit, and would send waiters to the database just before the tail has it.
      const sequence = payload.endsWith(OWN_MARK) ? 0 : parseInt(payload, 10);
      if (sequence > this.latest) this.announce(sequence);
    });
    // Through a pooler, LISTEN would stay on a session that others are given. A standby refuses it.
    const listens =
      !(await client.isPooled()) && (await client.query('SELECT WHERE pg_is_in_recovery()')).rows.length === 0;
    if (listens) await client.query(`LISTEN ${HEAD_CHANNEL}`);
    while (await pause(listens ? HEARTBEAT_MS : POLL_MS, ended.signal)) {
      const announced = this.latest;
      const [head] = (await client.query<{ sequence: number }>('SELECT sequence::float8 FROM log_head')).rows;
      if (head) this.correct(head.sequence, announced);
    }
  }
}
