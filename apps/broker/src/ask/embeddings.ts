import { Counter, type Registry } from 'prom-client';
import { pause, Signal } from '#base/async';
import { messageOf } from '#base/errors';
import type { Logger } from '#base/logger';
import type { Embedder, Meaning, ReplicaFile } from '#storage/sqlite';
import type { ReplicaManager } from '../follow/replica-manager.js';

const PAGE = 200;
/** How often the vectors of deleted entities are dropped, and how long a failure is left alone. */
const UPKEEP_MS = 10_000;
/** A question waits this long for earlier writes to be embedded, unless far more are left than that would allow. */
const [MAX_WAIT_MS, MAX_BACKLOG_TO_WAIT] = [3000, 2000];

/** Follows the index, which never waits for it. After a restart or a rebuild it reads all text again, and embeds what changed. */
export class Embeddings {
  private readonly progress = new Signal();
  private readonly stopping = new AbortController();
  private readonly embedded: Counter;
  private following?: Promise<void>;
  /** How far the documents of which file are embedded. */
  private place: { readonly file?: ReplicaFile; readonly after: number } = { after: 0 };
  /** The vectors are at least as new as the log at this sequence. */
  private sequence = -1;
  private backlog = 0;
  /** The head of the log when a file was first seen. */
  private replay?: { readonly file: ReplicaFile; readonly head: number };
  private pruned = { at: 0, sequence: -1 };

  constructor(
    private readonly embedder: Embedder,
    private readonly manager: ReplicaManager,
    private readonly logger: Logger,
    metrics: Registry,
  ) {
    const help = 'Entities whose text was embedded since the start.';
    this.embedded = new Counter({ name: 'cadastre_embedded_total', help, registers: [metrics] });
  }

  start(): void {
    this.following = this.follow();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    this.manager.progress.notify();
    await this.following;
    await this.embedder.close();
  }

  async meaningOf(question: string): Promise<Meaning> {
    const wanted = this.indexed;
    if (this.hasReplayed())
      await this.progress.until(() => this.sequence >= wanted || this.backlog > MAX_BACKLOG_TO_WAIT, MAX_WAIT_MS);
    return this.embedder.meaningOf(question);
  }

  private get indexed(): number {
    return this.manager.state?.cursor.sequence ?? -1;
  }

  private get isBehind(): boolean {
    const { live } = this.manager.replica;
    return this.hasReplayed() && (live !== this.place.file || this.sequence !== this.indexed || this.backlog > 0);
  }

  /** Until then the replica shows old text and lacks entities, which would undo vectors that are up to date. */
  private hasReplayed(): boolean {
    const { replica, head } = this.manager;
    if (!replica.live || head === undefined) return false;
    if (this.replay?.file !== replica.live) this.replay = { file: replica.live, head };
    return this.indexed >= Math.min(head, this.replay.head);
  }

  private async follow(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      try {
        if (this.isBehind) await this.embedPage();
        else await this.manager.progress.until(() => signal.aborted || this.isBehind, UPKEEP_MS);
        if (!signal.aborted) await this.pruneIfDue();
      } catch (error) {
        if (signal.aborted) return;
        this.logger.warn('embedding failed, and will be tried again', { why: messageOf(error) });
        await pause(UPKEEP_MS, signal);
      }
    }
  }

  private async embedPage(): Promise<void> {
    const { replica } = this.manager;
    const [file, sequence] = [replica.live, this.indexed];
    const after = file === this.place.file ? this.place.after : 0;
    const { passages, through, remaining } = await replica.query('passages', { after, limit: PAGE }, null);
    this.backlog = passages.length + remaining;
    this.progress.notify();
    await this.embedder.update(passages, this.stopping.signal, () => this.embedded.inc());
    this.place = { file, after: through };
    this.backlog = remaining;
    if (remaining === 0) this.sequence = sequence;
    this.progress.notify();
  }

  private async pruneIfDue(): Promise<void> {
    const { replica } = this.manager;
    const isDue = this.pruned.sequence !== this.sequence && Date.now() - this.pruned.at >= UPKEEP_MS;
    if (!isDue || !this.hasReplayed()) return;
    await this.embedder.keepOnly(await replica.query('passageUrns', null, null));
    this.pruned = { at: Date.now(), sequence: this.sequence };
  }
}
