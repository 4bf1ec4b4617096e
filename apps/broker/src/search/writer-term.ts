import { isFailure } from '#base/errors';
import type { Logger } from '#base/logger';
import type { LogSource } from '#core/catalog';
import { IndexWriter, type LiveIndex, type OutboxPage, type WriterContext } from '#storage/opensearch';

const CHECK_EVERY_MS = 1000;

export interface TermContext extends WriterContext {
  readonly log: Pick<LogSource, 'page'>;
  readonly logger: Logger;
  readonly onAdvanced: (index: LiveIndex) => void;
  readonly onRebuilt: () => void;
}

/**
 * What one holder of the lease does with one replica: it keeps the live index up to date, and when that is not enough fills a new
 * one beside it. The two take turns, so a rebuild delays a change by one page. The replica must have reached the head of the log.
 */
export class WriterTerm {
  /** The index that searches use. */
  private liveName?: string;
  /** Absent if that index cannot be continued. */
  private live?: IndexWriter;
  private draft?: IndexWriter;
  private whyRebuild?: string;
  private hasBegun = false;
  private hasLeftovers = false;
  private checkedAt = -Infinity;

  constructor(private readonly context: TermContext) {}

  /** Takes the next step. Gives whether there is more to do before the replica moves past `sequence`. */
  async advance(sequence: number): Promise<boolean> {
    try {
      if (this.hasBegun && performance.now() - this.checkedAt >= CHECK_EVERY_MS) await this.check();
      if (!this.hasBegun) await this.begin();
      if (this.hasLeftovers) await this.dropUnused();
      const isBehind = await this.advanceLive(sequence);
      return (await this.advanceDraft()) || isBehind;
    } catch (error) {
      this.checkedAt = -Infinity;
      if (isFailure(error, 'conflict')) this.hasBegun = false;
      throw error;
    }
  }

  private async begin(): Promise<void> {
    const { indices, signal } = this.context;
    await this.dropUnused();
    const found = await indices.live(['progress', 'rules'], signal);
    this.whyRebuild = await this.whyNotContinued(found);
    this.liveName = found?.name;
    this.live = found && !this.whyRebuild ? new IndexWriter(this.context, found) : undefined;
    this.draft = undefined;
    this.hasBegun = true;
  }

  private async whyNotContinued(found: LiveIndex | undefined): Promise<string | undefined> {
    if (!found?.progress) return found ? 'the index has no cursor' : 'there is no index';
    const { cursor, begun } = found.progress;
    const { log, outbox, signal } = this.context;
    try {
      for (const after of begun ? [cursor, begun] : [cursor]) await log.page({ after, limit: 1, signal });
    } catch (error) {
      if (isFailure(error, 'conflict')) return error.message;
      throw error;
    }
    const { purgedAt, completeAfter } = await outbox.outboxStatus();
    // This replica may have read the log only after the purge, and then never saw all that the index holds.
    const mayLackChanges = Math.max(purgedAt, completeAfter) > cursor.sequence;
    return mayLackChanges ? 'a purge or a trim has erased changes since its cursor' : undefined;
  }

  /** Notices an index that was deleted, or put back from a snapshot, and a request for a repair. */
  private async check(): Promise<void> {
    const { indices, signal } = this.context;
    const found = await indices.live(['progress', 'repair'], signal);
    const hasGoneBack = (found?.progress?.cursor.sequence ?? 0) < (this.live?.progress?.cursor.sequence ?? 0);
    const lostDraft = this.draft !== undefined && !(await indices.list(signal)).has(this.draft.index.name);
    if (found?.name !== this.liveName || hasGoneBack || lostDraft) this.hasBegun = false;
    if (found?.repair) this.whyRebuild ??= 'a repair was asked for';
    this.checkedAt = performance.now();
  }

  private async advanceLive(sequence: number): Promise<boolean> {
    const { live } = this;
    if (!live?.isBehind(sequence)) return false;
    const page = await live.step();
    this.whyRebuild ??= whyReplaced(live, page);
    if (page.isLast) this.context.onAdvanced({ name: live.index.name, progress: live.progress });
    return !page.isLast;
  }

  private async advanceDraft(): Promise<boolean> {
    const { indices, logger, signal, isStale, onAdvanced, onRebuilt } = this.context;
    if (!this.draft) {
      if (!this.whyRebuild || (this.live && isStale())) return false;
      logger.info('filling a new OpenSearch index', { why: this.whyRebuild });
      await this.dropUnused();
      this.draft = new IndexWriter(this.context, { name: await indices.create(signal) });
    }
    const { draft } = this;
    const page = await draft.step();
    const { isLast, cursor } = page;
    // Readers were promised the live cursor, so the new one may not be behind it.
    if (!isLast || cursor.sequence < (this.live?.progress?.cursor.sequence ?? 0)) return true;
    await indices.promote(draft.index.name, this.liveName, signal);
    logger.info('searches use a new OpenSearch index', { index: draft.index.name, sequence: cursor.sequence });
    [this.live, this.liveName, this.draft] = [draft, draft.index.name, undefined];
    this.whyRebuild = whyReplaced(draft, page);
    onAdvanced({ name: draft.index.name, progress: draft.progress });
    this.hasLeftovers = true;
    onRebuilt();
    return true;
  }

  /** Drops all but the live index. What is listed before the lease is confirmed cannot be the work of a later holder. */
  private async dropUnused(): Promise<void> {
    const { indices, confirmLease, signal } = this.context;
    const unused = [...(await indices.list(signal))].filter(([, aliases]) => !aliases.includes(indices.alias));
    if (unused.length > 0) await confirmLease();
    for (const [name] of unused) await indices.drop(name, signal);
    this.hasLeftovers = false;
  }
}

function whyReplaced(index: IndexWriter, { status }: OutboxPage): string | undefined {
  if (index.hasMixedRules) return 'the model changed how documents are made';
  // OpenSearch keeps the bytes of a replaced document until it happens to merge them away.
  return status.purgedAt > index.builtAt ? 'the index has held values that were purged' : undefined;
}
