import { rmSync } from 'node:fs';
import type { LoggedModel } from '#core/catalog';
import type { Page } from '#core/events';
import type { Outbox, OutboxPage, OutboxPlace, OutboxStatus } from '#storage/opensearch';
import type { ReplicaState } from './state.js';
import { Thread } from './threads/thread.js';
import type { WriterApi } from './threads/writer.worker.js';

const WRITER = new URL('./threads/writer.worker.js', import.meta.url);

export interface FileOptions {
  readonly modelFolders: readonly string[];
  /** Keeps a list of changed documents for OpenSearch, in place of a text index. */
  readonly outbox?: boolean;
}

/** One SQLite file and the thread that writes it: the live replica, or one that is being built beside it. */
export class ReplicaFile implements Outbox {
  private constructor(
    public path: string,
    private readonly options: FileOptions,
    private thread: Thread<WriterApi>,
    public state: ReplicaState,
  ) {}

  /** Replaces whatever is at the path with an empty replica. */
  static create(path: string, options: FileOptions, model: LoggedModel): Promise<ReplicaFile> {
    removeDatabase(path);
    return ReplicaFile.start(path, options, (thread) => thread.call('create', path, model));
  }

  static open(path: string, options: FileOptions): Promise<ReplicaFile> {
    return ReplicaFile.start(path, options, (thread) => thread.call('open', path));
  }

  private static async start(
    path: string,
    options: FileOptions,
    attach: (thread: Thread<WriterApi>) => Promise<ReplicaState>,
  ): Promise<ReplicaFile> {
    const thread = new Thread<WriterApi>(WRITER, options);
    try {
      return new ReplicaFile(path, options, thread, await attach(thread));
    } catch (error) {
      await thread.stop();
      throw error;
    }
  }

  /** Changes that it already has are dropped. Throws a `conflict` failure if the others do not continue it. */
  async apply(page: Page): Promise<void> {
    await this.revive();
    this.state = await this.thread.call('apply', page);
  }

  /** Looks again for plugin code that was missing, and finishes a postponed scrub. */
  async maintain(): Promise<void> {
    await this.revive();
    this.state = await this.thread.call('maintain');
  }

  changedDocuments(after: OutboxPlace): Promise<OutboxPage> {
    return this.thread.call('changedDocuments', after);
  }

  documentIds(urns: readonly string[]): Promise<string[]> {
    return this.thread.call('documentIds', urns);
  }

  outboxStatus(): Promise<OutboxStatus> {
    return this.thread.call('outboxStatus');
  }

  /** Holds the other replica still for `compare`, and gives the sequence that it is held at. */
  pin(otherPath: string): Promise<number> {
    return this.thread.call('pin', otherPath);
  }

  /** Names the rows in which the pinned replica differs from this one. */
  compare(): Promise<string[]> {
    return this.thread.call('compare');
  }

  unpin(): Promise<void> {
    return this.thread.call('unpin');
  }

  /** `move` runs while the file is closed, which has folded its journal into it. */
  async reopenAt(path: string, move: () => void): Promise<void> {
    await this.thread.call('close');
    move();
    this.path = path;
    this.state = await this.thread.call('open', path);
  }

  async close(): Promise<void> {
    // Nothing is lost if this fails: the next open recovers from the journal.
    await this.thread.call('close').catch(() => undefined);
    await this.thread.stop();
  }

  async remove(): Promise<void> {
    await this.close();
    removeDatabase(this.path);
  }

  /** A plugin can end its thread, by an uncaught error for one. */
  private async revive(): Promise<void> {
    if (this.thread.alive) return;
    ({ thread: this.thread, state: this.state } = await ReplicaFile.open(this.path, this.options));
  }
}

/** The main file goes first, because without its journal it might open and be wrong. */
export function removeDatabase(path: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true });
}
