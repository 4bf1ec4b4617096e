import { EventEmitter } from 'node:events';
import { hostname } from 'node:os';
import { oneAtATime, Signal } from '#base/async';
import { Failure, isFailure, messageOf } from '#base/errors';
import type { Logger } from '#base/logger';
import { TrimHold, type LogSource } from '#core/catalog';
import type { Page } from '#core/events';
import {
  isCorruption,
  pagesAfter,
  type Position,
  type Replica,
  type ReplicaFile,
  type ReplicaState,
} from '#storage/sqlite';
import type { Followed, Way } from './follower.js';

interface ReplicaManagerEvents {
  applied: [way: Way, changes: number];
  /** The position was lost, or a rebuilt file has taken the live one's place. */
  moved: [];
  rebuilt: [];
}

export interface ReplicaManagerOptions {
  readonly log: LogSource;
  readonly logger: Logger;
  /** Ends a rebuild when the server stops. */
  readonly stopping: AbortSignal;
  /** Runs after a commit and before readers are told of it. `replaced` says that the file is another one. */
  readonly beforeShowing?: (state: ReplicaState, replaced: boolean) => Promise<void>;
}

/** Makes every write to the replica, one at a time, and rebuilds it when it cannot be continued. */
export class ReplicaManager extends EventEmitter<ReplicaManagerEvents> implements Followed {
  /** Notified whenever anything below has changed. */
  readonly progress = new Signal();
  /** What readers may rely on. Absent while there is no replica. */
  state?: ReplicaState;
  /** The head of the log, as last heard. Absent until the coordinator has been heard. */
  head?: number;
  /** When the coordinator last sent a page, by `performance.now`. */
  pagedAt = -Infinity;
  /** Why the last question for the head got no answer. The log may then be any way past `head`. */
  headFailure?: string;
  /** Why the head was refused, until it is given again: an outage that follows makes the replica no fresher. */
  refusal?: string;
  /** Why the replica is not of the coordinator's log. It still answers until a rebuilt one is ready. */
  divergence?: string;
  /** Why the last write to the replica failed. */
  fault?: string;
  /** When the rebuild that is running began. */
  rebuildingSince?: number;
  private rebuilding?: Promise<void>;
  /** A rebuild's hold lasts until the new file, now live, has reached the head. */
  private catchingUp?: TrimHold;
  private readonly enqueue = oneAtATime();
  private readonly betweenSwaps = oneAtATime();

  constructor(
    readonly replica: Replica,
    private readonly options: ReplicaManagerOptions,
  ) {
    super();
  }

  get position(): Position | undefined {
    return this.divergence ? undefined : this.state;
  }

  get lag(): number {
    return Math.max(0, (this.head ?? 0) - (this.position?.cursor.sequence ?? 0));
  }

  /** Shows the stored replica, if there is one. */
  start(): Promise<void> {
    return this.enqueue(() => this.show(true));
  }

  /** Waits for the write in progress. */
  async close(): Promise<void> {
    await this.rebuilding?.catch(() => undefined);
    await this.enqueue(() => this.replica.close());
    await this.endCatchUp();
  }

  noteHead(sequence: number): void {
    this.head = Math.max(this.head ?? 0, sequence);
  }

  /** Gives whether the replica got there in time. */
  reaches(sequence: number, timeoutMs: number): Promise<boolean> {
    return this.progress.until(() => (this.position?.cursor.sequence ?? -1) >= sequence, timeoutMs);
  }

  apply(page: Page, way: Way): Promise<void> {
    // The coordinator's own answer may lower the head, as after a restore. What is offered or pushed counts once it has applied.
    if (way === 'poll' || way === 'pull') [this.head, this.pagedAt] = [page.head, performance.now()];
    return this.enqueue(async () => {
      const { live } = this.replica;
      const before = live?.state.cursor.sequence ?? 0;
      const isNew = live !== undefined && page.through > before;
      if (isNew) await this.writing(() => live.apply(page));
      if (page.through >= page.head) void this.endCatchUp();
      if (!isNew) return this.progress.notify();
      this.catchingUp?.moveTo(page.through);
      this.noteHead(way === 'push' ? page.head : page.through);
      this.emit('applied', way, page.changes.filter(({ sequence }) => sequence > before).length);
    });
  }

  /** Tries again what no change prompts: loading a plugin's code, the end of a purge, the rebuild of a stale index. */
  async maintain(): Promise<void> {
    if (this.state?.awaitsCode || this.state?.scrubPostponed) {
      await this.enqueue(() => this.writing(() => this.replica.live?.maintain()));
    }
    this.rebuildIfStale();
  }

  markDiverged(why: string): void {
    if (this.divergence) return;
    this.options.logger.warn("the replica cannot continue from the coordinator's log, and will be rebuilt", { why });
    [this.divergence, this.head] = [why, undefined];
    this.emit('moved');
  }

  /** Takes a damaged file out of service. The follower then builds a new one. */
  discard(damaged: ReplicaFile | undefined, why: string): Promise<void> {
    return this.enqueue(() => (this.replica.live === damaged ? this.discardLive(why) : undefined));
  }

  /** Builds a new file beside the live one, which goes on answering, and then swaps them. Callers share one that is running. */
  rebuild(): Promise<void> {
    this.rebuildingSince ??= Date.now();
    return (this.rebuilding ??= this.buildAndSwap().finally(() => {
      this.rebuilding = this.rebuildingSince = undefined;
      this.progress.notify();
    }));
  }

  /** Keeps the live file in its place while another thread reads it. Changes are still applied. */
  withoutSwap<Result>(read: (live: ReplicaFile) => Promise<Result>): Promise<Result> {
    return this.betweenSwaps(() => {
      if (!this.replica.live) throw new Failure('unavailable', 'the replica is being rebuilt');
      return read(this.replica.live);
    });
  }

  /** Keeps trims from passing a replay that is about to begin. */
  holdTrims(purpose: 'rebuild' | 'verify'): Promise<TrimHold> {
    return TrimHold.take(this.options.log, `replica ${purpose} on ${hostname()}`, this.options.logger);
  }

  /** Feeds the log to a file that is not the live one, up to `through` or else the head. */
  async replay(draft: ReplicaFile, hold: TrimHold, through = Infinity): Promise<void> {
    for await (const page of pagesAfter(this.options.log, draft.state, { signal: this.options.stopping })) {
      this.options.stopping.throwIfAborted();
      const changes = page.changes.filter(({ sequence }) => sequence <= through);
      await draft.apply({ ...page, changes, through: Math.min(page.through, through) });
      hold.moveTo(draft.state.cursor.sequence);
      this.emit('applied', 'rebuild', changes.length);
      if (page.through >= through) return;
    }
  }

  private async buildAndSwap(): Promise<void> {
    const model = await this.options.log.model();
    const draft = await this.replica.draft('rebuild', model);
    const replaces = this.replica.live !== undefined;
    const hold = await this.holdTrims('rebuild');
    try {
      // With nothing to answer from meanwhile, the empty file goes live at once and fills as any replica does.
      if (replaces) await this.replay(draft, hold);
      await this.betweenSwaps(() => this.enqueue(() => this.swapIn(draft, hold)));
    } catch (error) {
      await hold.release();
      if (this.replica.live !== draft) await draft.remove();
      throw error;
    }
    if (!replaces) return;
    this.options.logger.info('the replica was rebuilt', { sequence: draft.state.cursor.sequence });
    this.emit('rebuilt');
  }

  private async swapIn(draft: ReplicaFile, hold: TrimHold): Promise<void> {
    // Readers were promised the live cursor, so the new one may not be behind it.
    if (draft.state.cursor.sequence < (this.position?.cursor.sequence ?? 0)) await this.replay(draft, hold);
    await this.replica.replaceWith(draft);
    await this.show(true);
    void this.endCatchUp();
    this.catchingUp = hold;
    this.divergence = this.fault = undefined;
    this.emit('moved');
    this.progress.notify();
  }

  private async endCatchUp(): Promise<void> {
    const hold = this.catchingUp;
    this.catchingUp = undefined;
    await hold?.release();
  }

  private async writing(write: () => Promise<void> | undefined): Promise<void> {
    try {
      await write();
      this.fault = undefined;
    } catch (error) {
      if (isCorruption(error)) await this.discardLive(messageOf(error));
      else if (!isFailure(error, 'conflict')) this.fault = messageOf(error);
      throw error;
    }
    await this.show(false);
  }

  private async show(replaced: boolean): Promise<void> {
    const state = this.replica.live?.state;
    if (state) await this.options.beforeShowing?.(state, replaced);
    this.state = state;
    this.rebuildIfStale();
    this.progress.notify();
  }

  /** Without a plugin's code a rebuild would only lose what that plugin derived. */
  private rebuildIfStale(): void {
    const { state, rebuilding, options } = this;
    if (!state?.stale || state.missingPlugins.length > 0 || rebuilding || options.stopping.aborted) return;
    options.logger.info('rebuilding the replica beside the live one', { why: state.stale });
    this.rebuild().catch((error: unknown) => {
      if (!options.stopping.aborted)
        options.logger.warn('the rebuild failed, and will be tried again', { why: messageOf(error) });
    });
  }

  private async discardLive(why: string): Promise<void> {
    if (!this.replica.live) return;
    this.options.logger.warn('the replica is damaged, and will be rebuilt', { why });
    this.state = undefined;
    await this.replica.discard();
    this.emit('moved');
  }
}
