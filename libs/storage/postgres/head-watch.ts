import pg from 'pg';
import type { Cursor } from '#core/events';
import { LogTail, type Tail } from './log-tail.js';
import { HEAD_CHANNEL, OWN_MARK } from './log-transaction.js';

const RECONNECT_MS = 1000;

/** Wakes those who wait for the log to grow: at once for this process's commits, and by LISTEN for other coordinators'. */
export class HeadWatch {
  private latest = 0;
  private readonly listeners = new Set<() => void>();
  private readonly tail = new LogTail();
  private client?: pg.Client;
  private retry?: NodeJS.Timeout;
  private closed = false;

  constructor(private readonly databaseUrl: string | undefined) {
    if (databaseUrl) this.listen();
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
    this.closed = true;
    clearTimeout(this.retry);
    await this.client?.end();
  }

  private listen(): void {
    const client = (this.client = new pg.Client({
      connectionString: this.databaseUrl,
      application_name: 'cadastre',
      keepAlive: true,
    }));
    const reconnect = (): void => {
      if (this.closed || this.client !== client) return;
      this.client = undefined;
      void client.end().catch(() => undefined);
      this.retry = setTimeout(() => this.listen(), RECONNECT_MS);
    };
    client.on('error', reconnect).on('end', reconnect);
    client.on('notification', ({ payload = '' }) => {
      // Our own may overtake the reply to its commit, and would send waiters to the database just before the tail has it.
      const sequence = payload.endsWith(OWN_MARK) ? 0 : parseInt(payload, 10);
      if (sequence > this.latest) this.announce(sequence);
    });
    client
      .connect()
      .then(() => client.query(`LISTEN ${HEAD_CHANNEL}`))
      .catch(reconnect);
  }
}
