import { oneAtATime, retry, Signal } from '#base/async';
import { isFailure } from '#base/errors';
import type { FollowerFeed, LogSource } from '#core/catalog';
import type { Change, Page } from '#core/events';
import { pagesAfter, type Position } from '#storage/sqlite';
import { Refusal } from '../remote/refusal.js';
import { EarlyChanges } from './early-changes.js';

/** How a change reached the replica. `pull` is a follower of Kafka or push filling in from the coordinator. */
export const WAYS = ['poll', 'kafka', 'push', 'pull', 'rebuild'] as const;
export type Way = (typeof WAYS)[number];

/** The replica as the follower sees it. */
export interface Followed {
  /** Absent while there is no replica, or it is not of the coordinator's log. */
  readonly position: Position | undefined;
  /** Drops the changes that it has seen. Throws a `conflict` failure if the rest do not continue it. */
  apply(page: Page, way: Way): Promise<void>;
  /** Marks the replica as not of the coordinator's log. */
  markDiverged(why: string): void;
  /** Resolves once there is a position again. */
  rebuild(): Promise<void>;
}

export interface FollowerOptions {
  /** Whether to long-poll. Otherwise changes are offered or pushed, and the coordinator is asked only for what is missing. */
  readonly polls: boolean;
  /** Told when following starts to fail, and with nothing when it works again. */
  readonly onOutage: (outage: string | undefined) => void;
  readonly early?: EarlyChanges;
}

const LONG_POLL_MS = 25_000;
const GAP_TIMEOUT_MS = 250;
/** A lost last change leaves no gap to notice, so even a broker that hears nothing asks now and then. */
const IDLE_CHECK_MS = 30_000;
const BACKOFF = { firstWaitMs: 100, maxWaitMs: 2000 };

/** Brings changes to the replica in sequence order, whichever way and in whichever order they arrive. */
export class Follower implements FollowerFeed {
  /** Why the last attempt to reach the head failed. */
  outage?: string;
  /** Why the log was refused, until it is given again. */
  refusal?: string;
  private readonly early: EarlyChanges;
  private readonly enqueue = oneAtATime();
  private readonly wake = new Signal();
  private request = new AbortController();
  private gap?: { after: number; timer: NodeJS.Timeout };
  private pullWanted = true;
  private readonly stopping = new AbortController();
  private running?: Promise<void>;

  constructor(
    private readonly replica: Followed,
    private readonly log: Pick<LogSource, 'page'>,
    private readonly options: FollowerOptions,
  ) {
    this.early = options.early ?? new EarlyChanges();
  }

  start(): void {
    const policy = { ...BACKOFF, onOutage: this.report.bind(this), wait: this.backOff.bind(this) };
    this.running = retry((working) => this.attempt(working), policy, this.stopping.signal);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    clearTimeout(this.gap?.timer);
    this.restart();
    await this.running;
  }

  offer(changes: readonly Change[]): Promise<void> {
    this.hold(changes);
    return this.applyHeld();
  }

  /** A long-poll that is working brings the change anyway. */
  announce(sequence: number): void {
    if (sequence > this.sequence && (!this.options.polls || this.outage !== undefined)) this.pull();
  }

  /** Takes a page from the coordinator. One that does not continue the replica is a reason to ask what does. */
  async push(page: Page): Promise<void> {
    if (!this.replica.position || page.after > this.sequence) return this.pull();
    if (page.head < this.sequence) this.pull();
    try {
      await this.replica.apply(page, 'push');
    } catch (error) {
      if (!isFailure(error, 'conflict')) throw error;
      this.pull();
    }
  }

  pull(): void {
    this.pullWanted = true;
    this.wake.notify();
  }

  /** Gives up the request in flight, which was made from a position that no longer holds. */
  restart(): void {
    this.request.abort();
    this.pull();
  }

  private get sequence(): number {
    return this.replica.position?.cursor.sequence ?? 0;
  }

  private get stopped(): boolean {
    return this.stopping.signal.aborted;
  }

  private async attempt(working: () => void): Promise<void> {
    const isWell = this.outage === undefined;
    if (isWell && !this.options.polls) await this.wake.until(() => this.pullWanted, IDLE_CHECK_MS);
    if (this.stopped) return;
    const { signal } = (this.request = new AbortController());
    try {
      await this.catchUp(signal, isWell);
      this.refusal = undefined;
      working();
    } catch (error) {
      if (error instanceof Refusal) this.refusal = error.message;
      if (!signal.aborted) throw error;
    }
  }

  /** A reason to pull cuts the wait short, but not to nothing. */
  private async backOff(ms: number): Promise<void> {
    await this.wake.until(() => this.stopped, BACKOFF.firstWaitMs);
    await this.wake.until(() => this.pullWanted, ms);
  }

  private async catchUp(signal: AbortSignal, mayWait: boolean): Promise<void> {
    const waitMs = this.options.polls && mayWait && !this.pullWanted ? LONG_POLL_MS : 0;
    this.pullWanted = false;
    const heldBefore = this.early.all();
    if (!this.replica.position) await this.replica.rebuild();
    const { position } = this.replica;
    if (!position) return this.pull();
    try {
      for await (const page of pagesAfter(this.log, position, { waitMs, signal })) {
        signal.throwIfAborted();
        await this.replica.apply(page, this.options.polls ? 'poll' : 'pull');
      }
    } catch (error) {
      if (!isFailure(error, 'conflict') || signal.aborted) throw error;
      this.replica.markDiverged(error.message);
      return this.pull();
    }
    // The head has passed whatever was held before the pull. What it did not bring is of another log.
    this.early.drop(heldBefore);
    await this.applyHeld();
  }

  private hold(changes: readonly Change[]): void {
    const { sequence } = this;
    for (const change of changes) if (change.sequence > sequence && !this.early.add(change)) this.pull();
  }

  private applyHeld(): Promise<void> {
    return this.enqueue(async () => {
      try {
        for (let page = this.nextHeld(); page; page = this.nextHeld()) await this.replica.apply(page, 'kafka');
      } catch {
        // The pull meets the same fault and reports it, unless the fault was in what had been offered.
        this.pull();
      }
      this.watchGap();
    });
  }

  private nextHeld(): Page | undefined {
    if (!this.replica.position || this.stopped) return undefined;
    const after = this.sequence;
    const changes = this.early.takeAfter(after);
    const through = after + changes.length;
    return through > after ? { after, through, head: through, trimmedThrough: 0, changes } : undefined;
  }

  /** A gap is as old as the cursor's last move: while changes flow, the partitions are only out of step. */
  private watchGap(): void {
    const after = this.sequence;
    if (this.gap?.after === after && !this.early.isEmpty) return;
    clearTimeout(this.gap?.timer);
    this.gap = undefined;
    if (this.early.isEmpty || this.stopped) return;
    const timer = setTimeout(() => void this.enqueue(() => this.onGapOld(after)), GAP_TIMEOUT_MS);
    this.gap = { after, timer };
  }

  private onGapOld(after: number): void {
    if (this.gap?.after !== after) return;
    this.gap = undefined;
    this.early.drop(this.early.all().filter(({ sequence }) => sequence <= this.sequence));
    if (!this.early.isEmpty) this.pull();
  }

  private report(outage: string | undefined): void {
    if (outage === this.outage) return;
    this.outage = outage;
    this.options.onOutage(outage);
  }
}
