import type { Database } from 'better-sqlite3';
import { Failure, isFailure } from '#base/errors';
import { stringifyJson } from '#base/json';
import type { BoundModel } from '#core/catalog';
import type { Change, Page } from '#core/events';
import { codeStamp, Indexer, lacksLoggedCode, type IndexStore, type SearchDocument } from '#core/indexing';
import { readPosition, readUnindexed, type PluginFailure, type Position, type ReplicaState } from '../state.js';
import { statement } from '../statements.js';
import { indexStore } from './index-store.js';
import { Nodes } from './nodes.js';
import { scrubDue, scrubFile, scrubJournal } from './retention.js';

/** Keeps one SQLite database a prefix of the log. */
export class ReplicaWriter {
  private readonly nodes: Nodes;
  private readonly store: IndexStore;
  private readonly atomically: (work: () => void) => void;
  private indexer!: Indexer;
  private outdated: readonly string[] = [];

  constructor(
    private readonly db: Database,
    bound: BoundModel,
  ) {
    this.nodes = new Nodes(db);
    this.store = indexStore(db, this.nodes);
    this.atomically = db.transaction((work: () => void) => work());
    this.adopt(bound);
  }

  get bound(): BoundModel {
    return this.indexer.bound;
  }

  /** Indexes by this model from now on, and finds out what was indexed by other rules. */
  adopt(bound: BoundModel): void {
    const stored = this.db.prepare('SELECT sequence FROM model').pluck().get();
    if (stored !== bound.sequence) {
      const definition = stringifyJson(bound.model.definition);
      this.db
        .prepare('INSERT OR REPLACE INTO model (rowid, sequence, definition) VALUES (1, ?, ?)')
        .run(bound.sequence, definition);
    }
    this.indexer = new Indexer(this.store, bound);
    this.outdated = this.indexer.rules.outdated();
  }

  /**
   * Applies the page's changes that are past the cursor, under `newer` if the page brings a model. Rows, model and cursor commit
   * together, so a crash repeats work and never skips it. Throws a `conflict` failure if the page does not continue this replica.
   */
  apply(page: Page, newer?: BoundModel): void {
    const commit = (apply: (change: Change) => void): void =>
      this.transact(() => {
        if (newer) this.adopt(newer);
        this.write(page, apply);
      });
    try {
      commit((change) => this.indexer.apply(change));
    } catch (error) {
      if (!mayLieInValue(error)) throw error;
      commit((change) => this.applyAlone(change));
    }
    // One scrub serves all the purges of a backlog.
    if (page.through >= page.head && scrubDue(this.db) === 'file') this.scrub();
  }

  documentOf(urn: string): SearchDocument | undefined {
    return this.indexer.documentOf(urn);
  }

  /** Finishes the purges whose values may still be in free pages or in the journal. */
  scrub(): void {
    if (scrubDue(this.db) === 'file') {
      this.nodes.clearCache();
      scrubFile(this.db);
    }
    if (scrubDue(this.db) === 'journal') scrubJournal(this.db);
  }

  state(): ReplicaState {
    return {
      ...readPosition(this.db),
      modelSequence: this.bound.sequence,
      stale: this.staleness(),
      derives: this.indexer.hasUserEffects,
      scrubPostponed: scrubDue(this.db) === 'journal',
      codeStamp: codeStamp(this.bound.plugins),
      awaitsCode: lacksLoggedCode(this.bound),
      missingPlugins: this.bound.plugins.missing,
      pluginFailures: statement<PluginFailure>(this.db, 'SELECT * FROM plugin_failures ORDER BY plugin').all(),
      unindexed: readUnindexed(this.db),
    };
  }

  /** Inside another transaction it is a savepoint. What is held in memory is rolled back with the rows. */
  private transact(work: () => void): void {
    const { indexer, outdated } = this;
    try {
      this.atomically(work);
    } catch (error) {
      [this.indexer, this.outdated] = [indexer, outdated];
      this.nodes.clearCache();
      indexer.discard();
      throw error;
    }
  }

  /** A fault that lies in a value would come again on every try and on every replica, so that value is left unindexed. */
  private applyAlone(change: Change): void {
    try {
      this.transact(() => {
        this.indexer.apply(change);
        this.indexer.flush();
      });
    } catch (error) {
      if (!mayLieInValue(error) || (change.kind !== 'aspect' && change.kind !== 'point')) throw error;
      this.indexer.applyUnindexed(change, error);
      this.indexer.flush();
    }
  }

  private write(page: Page, apply: (change: Change) => void): void {
    const position = readPosition(this.db);
    if (page.through <= position.cursor.sequence) return;
    const replayHorizon = position.cursor.sequence === 0 ? page.trimmedThrough : position.replayHorizon;
    const changes = page.changes.filter(({ sequence }) => sequence > position.cursor.sequence);
    requireContinuation({ ...position, replayHorizon }, { ...page, changes });

    if (position.cursor.sequence === 0) this.db.prepare('UPDATE state SET built_at = ?').run(page.head);
    // First, because the outbox stamps its rows with this sequence.
    statement(
      this.db,
      'UPDATE state SET sequence = ?, id = ?, replay_horizon = ?, trimmed_through = max(trimmed_through, ?)',
    ).run(page.through, changes.at(-1)?.id ?? position.cursor.id, replayHorizon, replayHorizon);
    const noteTime = statement(this.db, 'INSERT OR REPLACE INTO times VALUES (?, ?)');
    for (const [at, change] of changes.entries()) {
      apply(change);
      if (changes[at + 1]?.time !== change.time) noteTime.run(change.time, change.sequence);
    }
    this.indexer.flush();
  }

  private staleness(): string | undefined {
    if (this.outdated.length > 0) return `the model changed how ${this.outdated.slice(0, 3).join(', ')} is indexed`;
    const historyStale = statement(this.db, 'SELECT history_stale FROM state').pluck().get();
    return historyStale ? 'edges were derived from changes that are now gone' : undefined;
  }
}

/** Not a full disk, a damaged file or a page of another log. */
function mayLieInValue(error: unknown): boolean {
  const code = String((error as { code?: unknown } | undefined)?.code);
  return !isFailure(error, 'conflict') && (!code.startsWith('SQLITE_') || code === 'SQLITE_TOOBIG');
}

function requireContinuation({ cursor, replayHorizon }: Position, page: Page): void {
  const refuse = (why: string): never => {
    throw new Failure('conflict', `the changes do not continue this replica, which is at ${cursor.sequence}: ${why}`);
  };
  if (page.after > cursor.sequence) refuse(`they begin after ${page.after}`);
  if (cursor.sequence < page.trimmedThrough && page.trimmedThrough !== replayHorizon) {
    refuse(`the log is trimmed through ${page.trimmedThrough}`);
  }
  let previous = cursor;
  for (const change of page.changes) {
    // A trim leaves gaps up to its horizon.
    const afterGap = change.sequence <= replayHorizon && change.sequence > previous.sequence;
    const chained = change.sequence === previous.sequence + 1 && change.previousId === previous.id;
    if (!afterGap && !chained) refuse(`change ${change.sequence} does not follow the one before it`);
    previous = change;
  }
  if (page.through !== previous.sequence && page.through > replayHorizon) refuse(`they do not end at ${page.through}`);
}
