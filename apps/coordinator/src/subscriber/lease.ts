import { randomUUID } from 'node:crypto';
import type { Relays } from '#storage/postgres';

/** One owner's claim on a named cursor. Once another owner has taken over, this one cannot move it. */
export class Lease {
  private readonly owner = randomUUID();
  /** It lasts for three of these, so one late renewal does not lose it. */
  readonly renewMs: number;

  constructor(
    private readonly relays: Relays,
    private readonly name: string,
    private readonly leaseMs: number,
  ) {
    this.renewMs = leaseMs / 3;
  }

  /** Takes or renews it and gives the cursor, or nothing while another owner holds it. */
  acquire(): Promise<number | undefined> {
    return this.relays.acquire(this.name, this.owner, this.leaseMs);
  }

  /** Renews it for as long as `work` takes, and then moves the cursor. False if it was lost, which also aborts the work. */
  async advanceAfter(work: (signal: AbortSignal) => Promise<void>, to: number, stop: AbortSignal): Promise<boolean> {
    stop.throwIfAborted();
    const ending = new AbortController();
    const abort = (): void => ending.abort();
    let lost = false;
    const renew = async (): Promise<void> => {
      // A database that does not answer has not given the lease away. If it has since, the cursor will not move.
      lost ||= !(await this.relays.renew(this.name, this.owner, this.leaseMs).catch(() => true));
      if (lost) abort();
    };
    const renewals = setInterval(() => void renew(), this.renewMs);
    stop.addEventListener('abort', abort);
    try {
      await work(ending.signal);
    } catch (error) {
      if (lost) return false;
      throw error;
    } finally {
      clearInterval(renewals);
      stop.removeEventListener('abort', abort);
    }
    return this.relays.advance(this.name, this.owner, to, this.leaseMs);
  }

  /** If the database is what failed, the lease expires by itself. */
  release(): Promise<void> {
    return this.relays.release(this.name, this.owner).catch(() => undefined);
  }
}
