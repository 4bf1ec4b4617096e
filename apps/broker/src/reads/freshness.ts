import { Injectable } from '@nestjs/common';
import { Failure, messageOf } from '#base/errors';
import { LogSource, type Behind } from '#core/catalog';
import { Follower } from '../follow/follower.js';
import { ReplicaManager } from '../follow/replica-manager.js';
import { Refusal } from '../remote/refusal.js';

export type Protocol = 'datahub' | 'native';

export const TIMEOUT_MS: Readonly<Record<Protocol, number>> = { datahub: 20_000, native: 2000 };
/** For this long after a page, the coordinator is taken to be there. */
const PAGE_FRESH_MS = 500;

/** Makes reads see earlier writes, by comparing the replica with a head that was taken after the read arrived. */
@Injectable()
export class Freshness {
  private checking?: Promise<number>;
  private nextCheck?: Promise<number>;

  constructor(
    private readonly manager: ReplicaManager,
    private readonly follower: Follower,
    private readonly log: LogSource,
  ) {}

  /** Where a key read is to be answered. `unknown` is the replica, for want of a coordinator. */
  async forKeyRead(): Promise<'replica' | 'coordinator' | 'unknown'> {
    if (this.isCatchingUp()) return 'coordinator';
    const head = await this.headForRead();
    if (head === undefined) return 'unknown';
    const { state } = this.manager;
    // Without a plugin's code, this process could show what a read mutator is there to hide.
    if (state?.missingPlugins.length) return 'coordinator';
    // Derived events are only here, and must not come and go with the lag.
    const behind = state?.derives ? await this.waitFor(head, 'native') : this.behind(head);
    if (behind === 0) return 'replica';
    this.follower.announce(head);
    return 'coordinator';
  }

  /** Waits for the replica. DataHub's clients cannot be told that an answer is old, so for them that is a failure. */
  async forIndexRead(protocol: Protocol): Promise<Behind> {
    const head = await this.headForRead();
    if (head === undefined) return 'unknown';
    const behind = await this.waitFor(head, protocol);
    if (behind === 0) await this.waitForReindexing(protocol);
    else if (protocol === 'datahub') {
      const state = behind === 'unknown' ? 'being rebuilt' : `${behind} changes behind`;
      throw new Failure('unavailable', `this broker's index is ${state}: try again`);
    }
    return behind;
  }

  async waitFor(sequence: number, protocol: Protocol): Promise<Behind> {
    if (this.behind(sequence) === 0) return 0;
    this.follower.announce(sequence);
    await this.manager.reaches(sequence, TIMEOUT_MS[protocol]);
    return this.behind(sequence);
  }

  /** Asks for the head as a read does, and gives nothing without an answer. The manager is told either way. */
  probe(): Promise<number | undefined> {
    return this.head().catch(() => undefined);
  }

  /** A coordinator that refuses this broker still takes writes, so the replica falls behind without end. */
  private async headForRead(): Promise<number | undefined> {
    const head = await this.probe();
    const { refusal } = this.manager;
    if (head === undefined && refusal)
      throw new Failure('unavailable', `this broker cannot follow the log: ${refusal}`);
    return head;
  }

  /** Asking a busy coordinator for the head would then only double the wait. */
  private isCatchingUp(): boolean {
    const { lag, pagedAt, state, headFailure } = this.manager;
    const isThere = performance.now() - pagedAt < PAGE_FRESH_MS && !headFailure && !this.follower.outage;
    return lag > 0 && isThere && !state?.derives;
  }

  private behind(head: number): Behind {
    return this.manager.divergence ? 'unknown' : Math.max(0, head - (this.manager.state?.cursor.sequence ?? 0));
  }

  /** A short rebuild for a new model is waited out. A long one must not slow every query, so the wait counts from its start. */
  private async waitForReindexing(protocol: Protocol): Promise<void> {
    const { manager } = this;
    if (!manager.state?.stale || !manager.rebuildingSince) return;
    const timeoutMs = manager.rebuildingSince + TIMEOUT_MS[protocol] - Date.now();
    if (timeoutMs > 0) await manager.progress.until(() => !manager.state?.stale, timeoutMs);
  }

  /** A check in flight may have begun before the caller's last write, so those who arrive during one share the next. */
  private head(): Promise<number> {
    if (!this.checking) return (this.checking = this.check().finally(() => (this.checking = undefined)));
    return (this.nextCheck ??= this.checking.finally(() => (this.nextCheck = undefined)).then(() => this.head()));
  }

  private async check(): Promise<number> {
    const cursor = this.manager.position?.cursor;
    const head = await this.log.head().catch((error: unknown) => {
      this.manager.headFailure = messageOf(error);
      if (error instanceof Refusal) this.manager.refusal = error.message;
      throw error;
    });
    this.manager.headFailure = this.manager.refusal = undefined;
    const diverged =
      cursor && (head.sequence < cursor.sequence || (head.sequence === cursor.sequence && head.id !== cursor.id));
    if (diverged) this.manager.markDiverged(`change ${cursor.sequence} of the replica is not in the log`);
    this.manager.noteHead(head.sequence);
    return head.sequence;
  }
}
