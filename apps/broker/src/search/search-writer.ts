import { EventEmitter } from 'node:events';
import { pause, retry } from '#base/async';
import { Failure } from '#base/errors';
import type { Logger } from '#base/logger';
import type { LogSource } from '#core/catalog';
import { WriterLease, type Indices, type LiveIndex } from '#storage/opensearch';
import type { ReplicaFile } from '#storage/sqlite';
import type { ReplicaManager } from '../follow/replica-manager.js';
import type { Freshness } from '../reads/freshness.js';
import { WriterTerm } from './writer-term.js';

const RENEW_EVERY_MS = 1000;
const IDLE_MS = 1000;
const BACKOFF = { firstWaitMs: 100, maxWaitMs: 2000 };
/** A broker that is further behind leaves the lease to others. */
const MAX_LAG_TO_TAKE = 20_000;
const CATCH_UP_TIMEOUT_MS = 30_000;

interface SearchWriterEvents {
  /** The live index, as this broker has just written it. */
  advanced: [index: LiveIndex];
  written: [documents: number];
  rebuilt: [];
}

/** A term ends with the lease, and with the replica's file. */
interface Running {
  readonly number: number;
  readonly file: ReplicaFile;
  readonly ending: AbortController;
  term?: WriterTerm;
}

/** Contends for the lease, and while this broker holds it writes the replica's documents to OpenSearch. */
export class SearchWriter extends EventEmitter<SearchWriterEvents> {
  /** Why the lease cannot be asked for, and why its holder cannot write. */
  readonly faults: { lease?: string; writing?: string } = {};
  private readonly lease: WriterLease;
  private readonly stopping = new AbortController();
  private running?: Running;
  private loops: Promise<void>[] = [];

  constructor(
    private readonly indices: Indices,
    private readonly manager: ReplicaManager,
    private readonly freshness: Freshness,
    private readonly log: LogSource,
    private readonly logger: Logger,
  ) {
    super();
    this.lease = new WriterLease(indices);
  }

  get holdsLease(): boolean {
    return this.lease.term !== undefined;
  }

  start(): void {
    const loop = (work: keyof SearchWriter['faults'], attempt: () => Promise<unknown>): Promise<void> =>
      retry(
        (working) => attempt().then(working),
        { ...BACKOFF, onOutage: (why) => this.report(work, why) },
        this.stopping.signal,
      );
    this.loops = [loop('lease', () => this.contend()), loop('writing', () => this.write())];
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    this.endTerm();
    await Promise.all(this.loops);
    await this.lease.release();
  }

  /** Without a plugin's code, documents would lack what it derives. */
  private get isFit(): boolean {
    return this.manager.position !== undefined && this.manager.state?.missingPlugins.length === 0;
  }

  private get mayTake(): boolean {
    return this.isFit && this.manager.head !== undefined && this.manager.lag <= MAX_LAG_TO_TAKE;
  }

  private get sequence(): number {
    return this.manager.state?.cursor.sequence ?? 0;
  }

  private async contend(): Promise<void> {
    const { signal } = this.stopping;
    const mayTake = this.mayTake;
    await (this.isFit ? this.claim(mayTake, signal) : this.lease.release());
    if (mayTake) await pause(RENEW_EVERY_MS, signal);
    else await this.manager.progress.until(() => signal.aborted || this.mayTake, RENEW_EVERY_MS);
  }

  private async claim(mayTake: boolean, signal: AbortSignal): Promise<void> {
    const before = this.lease.term;
    await this.lease.claim(this.sequence, mayTake, signal);
    if (this.lease.term === before) return;
    this.logger.info(this.holdsLease ? 'this broker writes to OpenSearch' : 'another broker writes to OpenSearch');
    this.endTerm();
  }

  private async write(): Promise<void> {
    const { manager, stopping } = this;
    const running = this.currentTerm();
    if (!running) {
      await manager.progress.until(() => stopping.signal.aborted || this.currentTerm() !== undefined, IDLE_MS);
      return;
    }
    const { signal } = running.ending;
    try {
      const term = (running.term ??= await this.beginTerm(running));
      const { sequence } = this;
      const hasMore = await term.advance(sequence);
      if (!hasMore) await manager.progress.until(() => signal.aborted || this.sequence !== sequence, IDLE_MS);
    } catch (error) {
      if (this.currentTerm() === running) throw error;
    }
  }

  private currentTerm(): Running | undefined {
    const [number, file] = [this.lease.term, this.manager.replica.live];
    const mayWrite = number !== undefined && file !== undefined && this.isFit && !this.stopping.signal.aborted;
    if (!mayWrite || this.running?.number !== number || this.running.file !== file) {
      this.running?.ending.abort();
      this.running = mayWrite ? { number, file, ending: new AbortController() } : undefined;
    }
    return this.running;
  }

  private endTerm(): void {
    this.currentTerm();
    this.manager.progress.notify();
  }

  /** At the head, this replica is at or past every version that an earlier holder wrote. */
  private async beginTerm({ number, file, ending: { signal } }: Running): Promise<WriterTerm> {
    const { manager, indices, log, logger } = this;
    const head = await this.freshness.probe();
    if (head === undefined) throw new Failure('unavailable', `the log cannot be read: ${manager.headFailure}`);
    const isThere = (): boolean => file.state.cursor.sequence >= head && this.isFit;
    await manager.progress.until(() => signal.aborted || isThere(), CATCH_UP_TIMEOUT_MS);
    if (!isThere()) throw new Failure('unavailable', 'the replica has not reached the head of the log');
    return new WriterTerm({
      ...{ indices, log, logger, signal, outbox: file },
      isStale: () => file.state.stale !== undefined,
      confirmLease: async () => {
        await this.claim(false, signal);
        if (this.lease.term !== number) throw new Failure('unavailable', 'the lease was lost');
      },
      onWritten: (documents) => this.emit('written', documents),
      onAdvanced: (index) => this.emit('advanced', index),
      onRebuilt: () => this.emit('rebuilt'),
    });
  }

  private report(work: keyof SearchWriter['faults'], why: string | undefined): void {
    const earlier = this.faults[work];
    this.faults[work] = why;
    const what = work === 'lease' ? "OpenSearch's lease" : 'writing to OpenSearch';
    if (why) this.logger.warn(`${what} fails, and is tried again`, { why });
    else if (earlier) this.logger.info(`${what} works again`);
  }
}
