import { pause, Signal } from '#base/async';
import { Failure, messageOf } from '#base/errors';
import type { Logger } from '#base/logger';
import type { Behind } from '#core/catalog';
import type { Cursor } from '#core/events';
import { noIndexYet, refusedDocuments, type Indices, type LiveIndex, type RefusedDocuments } from '#storage/opensearch';
import type { ReplicaManager } from '../follow/replica-manager.js';
import type { Freshness } from '../reads/freshness.js';

const LOOK_EVERY_MS = 1000;
const [FIRST_WAIT_MS, MAX_WAIT_MS] = [15, 200];

/** Knows how far the live index is, whichever broker writes it, and makes searches wait for it. */
export class IndexWatch {
  /** Absent while there is none, or OpenSearch has not answered yet. */
  live?: LiveIndex;
  /** Why the last look failed. */
  outage?: string = 'OpenSearch has not answered yet';
  refused: RefusedDocuments = { count: 0, some: [] };
  /** The id of a cursor that is not in the log, as after a restore. The log may grow past its sequence, so it is remembered. */
  private foreign?: string;
  private outdatedSince?: number;
  private refusedAsOf?: string;
  private looking?: Promise<void>;
  private watching?: Promise<void>;
  private readonly written = new Signal();
  private readonly stopping = new AbortController();

  constructor(
    private readonly indices: Indices,
    private readonly manager: ReplicaManager,
    private readonly freshness: Freshness,
    private readonly logger: Logger,
    private readonly onOutage: (why: string) => void,
  ) {
    // The log may be another one, against which the cursor has not been checked.
    manager.on('moved', () => (this.live = undefined));
  }

  /** Changes known to be in the log that searches do not see, or NaN while that is unknown. */
  get lag(): number {
    const { head } = this.manager;
    const sequence = this.live ? this.sequence : 0;
    if (this.outage !== undefined || head === undefined || sequence === undefined) return NaN;
    return Math.max(0, head - sequence);
  }

  /** Absent unless the index is of this log. */
  get sequence(): number | undefined {
    return latestOf(this.live)?.id === this.foreign ? undefined : this.live?.progress?.cursor.sequence;
  }

  start(): void {
    this.watching = this.watch();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.watching;
  }

  /** Spares the readers of the broker that writes from asking. */
  noteWritten(index: LiveIndex): void {
    this.show(index);
    this.written.notify();
  }

  /**
   * Waits until searches see all that this replica does, and gives how far behind they still are. Throws at once if OpenSearch is down.
   * An index of an earlier model is waited for only in the first moments of its rebuild, which may be long.
   */
  async behind(timeoutMs: number, signal?: AbortSignal): Promise<Behind> {
    const target = this.manager.state?.cursor.sequence ?? 0;
    const isThere = (): boolean => {
      const awaitsRebuild = this.outdatedSince !== undefined && performance.now() < this.outdatedSince + timeoutMs;
      const { sequence = -1 } = this;
      const isInLog = sequence <= (this.manager.head ?? Infinity) || this.manager.headFailure !== undefined;
      return this.outage === undefined && sequence >= target && isInLog && !awaitsRebuild;
    };
    await this.until(isThere, timeoutMs, signal);
    if (!this.live) throw noIndexYet();
    if (this.sequence === undefined) return 'unknown';
    return this.sequence >= target ? 0 : Math.max(target, this.manager.head ?? 0) - this.sequence;
  }

  /** Gives whether the condition came true in time. Throws if OpenSearch is down. */
  async until(condition: () => boolean, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    const deadline = performance.now() + timeoutMs;
    for (let waitMs = FIRST_WAIT_MS; !condition(); waitMs = Math.min(1.5 * waitMs, MAX_WAIT_MS)) {
      for (const each of [signal, this.stopping.signal]) each?.throwIfAborted();
      await this.look();
      if (this.outage !== undefined) throw new Failure('unavailable', this.outage);
      const leftMs = deadline - performance.now();
      if (leftMs <= 0) return condition();
      await this.written.until(condition, Math.min(waitMs, leftMs));
    }
    return true;
  }

  private async watch(): Promise<void> {
    const { signal } = this.stopping;
    do {
      await this.look();
      // An outage is reported by the next look.
      await this.listRefused().catch(() => undefined);
    } while (await pause(LOOK_EVERY_MS, signal));
  }

  /** Callers share one that is under way. It never rejects. */
  private look(): Promise<void> {
    return (this.looking ??= this.read().finally(() => (this.looking = undefined)));
  }

  private async read(): Promise<void> {
    const { signal } = this.stopping;
    const before = this.live;
    try {
      const live = await this.indices.live(['progress'], signal);
      if (await this.isForeign(live)) this.foreign = latestOf(live)?.id;
      // What this broker wrote meanwhile is newer.
      if (this.live === before) this.show(live);
      this.noteOutage(undefined);
    } catch (error) {
      if (!signal.aborted) this.noteOutage(messageOf(error));
    }
  }

  private async isForeign(live: LiveIndex | undefined): Promise<boolean> {
    const cursor = latestOf(live);
    if (!cursor || cursor.id === this.foreign) return false;
    const known = this.manager.head ?? 0;
    const head = cursor.sequence > known ? await this.freshness.probe() : known;
    if (head !== undefined && cursor.sequence > head) return true;
    const own = this.manager.position?.cursor;
    return own?.sequence === cursor.sequence && own.id !== cursor.id;
  }

  private show(live: LiveIndex | undefined): void {
    this.live = live;
    this.outdatedSince = live?.progress?.outdated ? (this.outdatedSince ?? performance.now()) : undefined;
  }

  private noteOutage(why: string | undefined): void {
    if (why !== undefined && why !== this.outage) this.logger.warn('searches fail until OpenSearch is back', { why });
    if (why === undefined && this.outage !== undefined) this.logger.info('OpenSearch answers');
    this.outage = why;
    if (why !== undefined) this.onOutage(why);
  }

  private async listRefused(): Promise<void> {
    const asOf = `${this.live?.name} ${this.sequence}`;
    if (!this.live || this.outage !== undefined || asOf === this.refusedAsOf) return;
    const logged = new Set(this.refused.some.map(({ urn }) => urn));
    this.refused = await refusedDocuments(this.indices, this.stopping.signal);
    this.refusedAsOf = asOf;
    for (const { urn, why } of this.refused.some.filter(({ urn }) => !logged.has(urn)))
      this.logger.warn('OpenSearch refused a document, so searches miss it', { urn, why, count: this.refused.count });
  }
}

/** The latest state that some document of the index may be of. */
function latestOf(live: LiveIndex | undefined): Cursor | undefined {
  return live?.progress?.begun ?? live?.progress?.cursor;
}
